#include "app/watch.h"

#include "app/watch/loop.h"
#include "base/clock.h"
#include "base/units.h"
#include "course/dates.h"

#include <math.h>

enum { LONGEST_WATCH = 400 * 24 * 60 * 60 };

static bool read_until(int64_t *out, const char *text, const Course *course, Error *error) {
    double seconds;
    Span span;
    if (parse_duration(&seconds, text) && seconds <= LONGEST_WATCH)
        *out = clock_unix_time() + (int64_t)ceil(seconds);
    else if (span_parse(&span, text))
        *out = span_end(course->timezone, clock_unix_time(), span);
    else if (!date_parse(out, text, course->timezone, DAY_END, error))
        return fail_within(error, "--until takes a date, or a duration such as 2h");
    return true;
}

// A bad task or option is refused now, and not by the first round.
static bool read_order(WatchOrder *out, Caller *caller, const WatchOptions *options, Error *error) {
    ACTION(action, caller);
    if (!action_open_course(&action, OWN_COURSE, error))
        return false;
    *out = (WatchOrder){.caller = caller,
                        .options = options,
                        .course = action.course,
                        .executor = action_executor(&action, options->executor)};
    if ((options->until && !read_until(&out->until, options->until, action.course, error)) ||
        !action_open_runner(&action, action.course, &options->run,
                            (RunnerOptions){.keeps_grades = true}, error))
        return false;
    VEC_EACH (name, &options->tasks) {
        const Task *task;
        Plan *plan;
        if (!task_load(&task, action.arena, action.course, *name, error) ||
            !plan_make(&plan, &action.runner, task, error))
            return false;
        action_close_secrets(&action, task);
        if (!strings_contain(&out->tasks, task->name))
            strings_add(action.arena, &out->tasks, task->name);
    }
    return true;
}

bool app_watch(Caller *caller, const WatchOptions *options, Error *error) {
    WatchOrder order;

    return read_order(&order, caller, options, error) && watch_loop(&order, error);
}
