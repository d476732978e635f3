#include "app/test_subject.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "course/kit.h"
#include "kit/kit.h"

enum { MOST_RUNS_LISTED = 20 };

void subject_dispose(Subject *subject) {
    json_dispose(&subject->record);
}

static bool has_count(Arena *arena, const Strings *given, int count) {
    Strings wanted = {0};
    VEC_EACH (list, given)
        strings_split(arena, &wanted, *list, ", ");
    return !given->count || strings_contain(&wanted, arena_format(arena, "%d", count));
}

// Values of one name are alternatives; every name must have one.
static bool has_params(Arena *arena, const Strings *wanted, const Run *run) {
    VEC_EACH (setting, wanted) {
        bool found = false;
        VEC_EACH (param, &run->params)
            found |=
                string_starts_with(*setting, arena_format(arena, "%s=", param->name)) &&
                strings_contain(wanted, arena_format(arena, "%s=%s", param->name, param->value));
        if (!found)
            return false;
    }
    return true;
}

static bool has_shape(Arena *arena, const RunFilter *filter, const Run *run) {
    return has_count(arena, &filter->ranks, run->ranks) &&
           has_count(arena, &filter->threads, run->threads) &&
           has_count(arena, &filter->gpus, run->gpus) && has_params(arena, &filter->params, run);
}

bool check_test_names(const Action *action, const Strings *names, const char *listing,
                      Error *error) {
    Strings tests = {0};
    VEC_EACH (run, &action->task->runs)
        if (!strings_contain(&tests, run->test))
            strings_add(action->arena, &tests, run->test);
    SCOPED(buf_dispose) Buf all = {0};
    strings_join(&all, &tests, ", ");
    VEC_EACH (name, names)
        if (!strings_contain(&tests, *name))
            return fail_not_found(error, "%s has no test \"%s\"; %s %s", action->task->name,
                                  text_shown(action->arena, *name), listing, buf_text(&all));
    return true;
}

static bool select_runs(const bool **out, const Action *action, const RunFilter *filter,
                        Error *error) {
    const Task *task = action->task;
    bool *selected = arena_alloc(action->arena, task->runs.count * sizeof *selected), any = false;
    SCOPED(buf_dispose) Buf others = {0};
    size_t named = 0;
    for (size_t i = 0; i < task->runs.count; i++) {
        const Run *run = &task->runs.items[i];
        if ((filter->tests.count && !strings_contain(&filter->tests, run->test)) ||
            (run->hidden && filter->visible_only))
            continue;
        any |= selected[i] = has_shape(action->arena, filter, run);
        if (named++ < MOST_RUNS_LISTED)
            buf_format(&others, "\n  %s", run->label);
    }
    *out = selected;
    return check_test_names(action, &filter->tests, "its tests are", error) &&
           (any || !named ||
            fail_input(error, "no run has that shape; there %s:%s%s", named == 1 ? "is" : "are",
                       buf_text(&others), named > MOST_RUNS_LISTED ? "\n  ..." : ""));
}

static bool check_in_kit(Action *action, Error *error) {
    if (action->caller->course && !action_open_course(action, COURSE_OR_BUNDLED, error))
        return false;
    return (action->course ? kit_around(action->arena, action->course)
                           : kit_find_above(action->arena)) ||
           fail_input(error, "too few arguments; usage: pargrade test TASK SUBMISSION (only in a "
                             "kit may they be left out; see --help)");
}

bool subject_find(Subject *out, Action *action, const TestOptions *options, Error *error) {
    if ((!options->task && !check_in_kit(action, error)) ||
        !action_open_course(action, COURSE_OR_BUNDLED, error))
        return false;
    out->location = out->kit = kit_around(action->arena, action->course);
    if (out->kit && !kit_read_record(&out->record, out->kit, error))
        return false;
    const char *name = options->task ? options->task : json_get_text(out->record, "task");
    if (!task_load(&action->task, action->arena, action->course, name ? name : "", error))
        return false;
    if (options->hand_in && (options->task || !string_equal(options->hand_in, name)))
        out->location = action_find_path(action, options->hand_in);
    if (!out->location)
        return fail_input(error, "name the hand-in to test");
    if (!fs_exists(out->location) && !strchr(out->location, ':'))
        return fail_input(error,
                          "%s does not exist; give a file, a folder, an archive or a git URL",
                          text_shown(action->arena, out->location));
    action_close_secrets(action, action->task);
    return select_runs(&out->selected, action, &options->filter, error);
}
