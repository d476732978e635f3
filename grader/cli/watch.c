#include "cli/common.h"

#include "app/watch.h"
#include "cli/class_summary.h"
#include "cli/pace.h"

static const Option option_until = {"--until", NULL, "WHEN",
                                    "a date or a duration (default: the last closing time)"};
static const Option option_report = {"--report", NULL, "FOLDER",
                                     "keep the HTML pages of `report` up to date there"};

static bool read_options(WatchOptions *out, Call *call, Error *error) {
    *out = (WatchOptions){.tasks = call->operands,
                          .roster = call_value(call, &option_roster),
                          .until = call_value(call, &option_until),
                          .report = call_value(call, &option_report)};
    if (string_equal(out->report, ""))
        return fail_input(error, "--report needs a folder for the pages");
    return read_pace(&out->pace, call, error) && read_executor(&out->executor, call, error) &&
           read_run_options(&out->run, call, error);
}

static void conclude(const ClassSummary *summary, void *ending) {
    write_class_summary(ending, SUMMARY_ALONE, summary);
}

static bool run(Ending *ending, Call *call, Error *error) {
    WatchOptions options;
    if (!read_options(&options, call, error))
        return false;
    options.conclude = conclude;
    options.context = ending;
    return app_watch(&call->caller, &options, error);
}

const Command command_watch = {
    .name = "watch",
    .operands = "TASK...",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "poll and grade a class through its deadline",
    .description =
        "Polls every repository, records each commit when it is first seen, and grades what is\n"
        "new. At every due and closing time it sweeps all repositories, so that what was pushed\n"
        "in time counts as in time. It ends after the last closing time.",
    .examples = "pargrade watch max-pooling --roster roster.csv\n"
                "nohup pargrade watch max-pooling derivative --interval 5min >> watch.log &\n"
                "pargrade watch max-pooling --until '2026-11-01 08:00' --report pages",
    .options =
        (const Option *const[]){&option_roster, &option_interval, &option_sweep_limit,
                                &option_until, &option_report, &option_executor, &option_jobs,
                                &option_no_shortcuts, &option_no_sandbox, NULL},
    .choices = &executor_choices,
    .run = run,
};
