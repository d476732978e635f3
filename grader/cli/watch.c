#include "cli/common.h"

#include "app/watch.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/class_summary.h"

static const Option option_interval = {"--interval", NULL, "TIME",
                                       "between two polls of a repository (default: 1 min)"};
static const Option option_sweep_limit = {
    "--sweep-limit", NULL, "TIME", "that a sweep may take to reach a repository (default: 1 min)"};
static const Option option_until = {"--until", NULL, "WHEN",
                                    "a date or a duration (default: the last closing time)"};
static const Option option_report = {"--report", NULL, "FOLDER",
                                     "keep the HTML pages of `report` up to date there"};

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

static bool read_duration(double *out, Call *call, const Option *option, double least, double most,
                          Error *error) {
    Arena *arena = &call->arena;
    const char *text = call_value(call, option);
    *out = MINUTE;
    return !text || (parse_duration(out, text) && *out >= least && *out <= most) ||
           fail_input(error, "%s takes a time from %s to %s, such as 30s or 2min, not \"%s\"",
                      option->name, format_duration(arena, least), format_duration(arena, most),
                      text_shown(arena, text));
}

static bool read_options(WatchOptions *out, Call *call, Error *error) {
    double limit;
    *out = (WatchOptions){.tasks = call->operands,
                          .roster = call_value(call, &option_roster),
                          .until = call_value(call, &option_until),
                          .report = call_value(call, &option_report)};
    if (string_equal(out->report, ""))
        return fail_input(error, "--report needs a folder for the pages");
    if (!read_duration(&out->interval, call, &option_interval, 0.1, DAY, error) ||
        !read_duration(&limit, call, &option_sweep_limit, 1, HOUR, error))
        return false;
    out->sweep_limit = (int64_t)limit;
    return read_executor(&out->executor, call, error) && read_run_options(&out->run, call, error);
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
