#include "watch/watch.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/class_setup.h"
#include "cli/class_summary.h"
#include "cli/enrolment.h"
#include "cli/executors.h"
#include "cli/graded.h"
#include "course/dates.h"
#include "pages/report.h"

#include <math.h>

static const Option option_interval = {"--interval", NULL, "TIME",
                                       "between two polls of a repository (default: 1 min)"};
static const Option option_sweep_limit = {
    "--sweep-limit", NULL, "TIME", "that a sweep may take to reach a repository (default: 1 min)"};
static const Option option_until = {"--until", NULL, "WHEN",
                                    "a date or a duration (default: the last closing time)"};
static const Option option_report = {"--report", NULL, "FOLDER",
                                     "keep the HTML pages of `report` up to date there"};

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LONGEST_WATCH = 400 * DAY };

typedef struct {
    Call *call;
    const char *root;
    ClassSetup setup; // in the process of a round
    Status status;
} Watcher;

static bool read_with(Reading *out, Call *call, Store *store, const char *task, const char *root,
                      const char *roster, Error *error) {
    const Course *course;
    return course_load(&course, &call->arena, root, error) &&
           task_load(&out->task, &call->arena, course, task, error) &&
           (!roster || enrolment_read(&out->class, call, out->task,
                                      find_given_path(call, course, roster), error)) &&
           enrolment_recall(&out->class, call, store, out->task, error);
}

// A roster that was given is remembered from then on, until a `grade` names another.
static bool read_task(Reading *out, Store *store, const char *task, bool first, void *context,
                      Error *error) {
    const Watcher *watcher = context;
    Call call = *watcher->call;
    call.arena = (Arena){0};
    bool done = read_with(out, &call, store, task, watcher->root,
                          first ? call_value(&call, &option_roster) : NULL, error);
    out->arena = call.arena;
    return done;
}

static bool open_plan(Plan **out, const Reading *reading, void *context, Error *error) {
    Watcher *watcher = context;
    bool done =
        class_setup_open_for(&watcher->setup, watcher->call, reading->task, &reading->class, error);
    *out = watcher->setup.plan;
    return done;
}

static void close_plan(void *context) {
    class_setup_dispose(&((Watcher *)context)->setup);
}

// The place for whatever is to follow the results.
static bool after_round(Store *store, const Reading *reading, void *context, Error *error) {
    Call *call = ((const Watcher *)context)->call;
    const char *folder = call_value(call, &option_report);
    ReportSummary summary;
    if (folder && call->operands.count > 1)
        folder = path_join(&call->arena, folder, reading->task->name);
    return !folder || report_write(&summary, store, reading->task, folder, error) ||
           fail_within(error, "the report was not written");
}

static bool conclude(Store *store, const Reading *reading, void *context, Error *error) {
    Watcher *watcher = context;
    return write_class_summary(&watcher->status, SUMMARY_ALONE, store, reading->task,
                               &reading->class, error);
}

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

static bool read_until(int64_t *out, Call *call, const Course *course, Error *error) {
    const char *text = call_value(call, &option_until);
    double seconds;
    Span span;
    if (!text)
        return true;
    if (parse_duration(&seconds, text) && seconds <= LONGEST_WATCH)
        *out = clock_unix_time() + (int64_t)ceil(seconds);
    else if (span_parse(&span, text))
        *out = span_end(course->timezone, clock_unix_time(), span);
    else if (!date_parse(out, text, course->timezone, DAY_END, error))
        return fail_within(error, "--until takes a date, or a duration such as 2h");
    return true;
}

// A bad task or option is refused now, and not by the first round.
static bool add_task(WatchOrder *order, Runner *runner, Call *call, const char *name,
                     Error *error) {
    const Task *task;
    Plan *plan;
    if (!task_load(&task, &runner->arena, order->course, name, error) ||
        !plan_make(&plan, runner, task, error))
        return false;
    if (!strings_contain(&order->tasks, task->name))
        strings_add(&call->arena, &order->tasks, task->name);
    return true;
}

static bool read_order(WatchOrder *out, Call *call, Error *error) {
    SCOPED(runner_dispose) Runner runner = {0};
    double limit;
    if (string_equal(call_value(call, &option_report), ""))
        return fail_input(error, "--report needs a folder for the pages");
    if (!read_duration(&out->interval, call, &option_interval, 0.1, DAY, error) ||
        !read_duration(&limit, call, &option_sweep_limit, 1, HOUR, error) ||
        !open_course(&out->course, call, false, error) ||
        !choose_executor(&out->executor, call, out->course, error) ||
        !read_until(&out->until, call, out->course, error) ||
        !open_runner(&runner, call, out->course, (RunnerOptions){.keeps_grades = true}, error))
        return false;
    out->sweep_limit = (int64_t)limit;
    VEC_EACH (name, &call->operands)
        if (!add_task(out, &runner, call, *name, error))
            return false;
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    Watcher watcher = {.call = call, .setup.lock = -1};
    WatchOrder order = {
        .hooks = {read_task, open_plan, close_plan, after_round, conclude, &watcher}};
    if (!read_order(&order, call, error))
        return false;
    watcher.root = order.course->root;
    bool done = watch_run(&call->interruption, &order, error);
    *status = watcher.status;
    return done;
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
