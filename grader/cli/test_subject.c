#include "cli/test_parts.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "course/kit.h"
#include "kit/kit.h"

const Option option_test_only = {"--only", NULL, "TEST",
                                 "run this test and skip the others; may be repeated"};
const Option option_test_visible = {"--visible", NULL, NULL, "skip the hidden tests"};
const Option option_test_ranks = {"--ranks", "-n", "N", "only the runs on this many ranks"};
const Option option_test_threads = {"--threads", NULL, "N", "only the runs on this many threads"};
const Option option_test_gpus = {"--gpus", NULL, "N", "only the runs on this many GPUs"};
const Option option_test_param = {"--param", NULL, "NAME=VALUE",
                                  "only the runs with this value; may be repeated"};

enum { MOST_RUNS_LISTED = 20 };

void subject_dispose(Subject *subject) {
    json_dispose(&subject->record);
}

static bool has_count(Call *call, const Option *option, int count) {
    Strings given = call_values(call, option), wanted = {0};
    VEC_EACH (list, &given)
        strings_split(&call->arena, &wanted, *list, ", ");
    return !given.count || strings_contain(&wanted, arena_format(&call->arena, "%d", count));
}

// Values of one name are alternatives; every name must have one.
static bool has_params(Call *call, const Run *run) {
    Strings wanted = call_values(call, &option_test_param);
    VEC_EACH (setting, &wanted) {
        bool found = false;
        VEC_EACH (param, &run->params)
            found |= string_starts_with(*setting, arena_format(&call->arena, "%s=", param->name)) &&
                     strings_contain(
                         &wanted, arena_format(&call->arena, "%s=%s", param->name, param->value));
        if (!found)
            return false;
    }
    return true;
}

static bool has_shape(Call *call, const Run *run) {
    return has_count(call, &option_test_ranks, run->ranks) &&
           has_count(call, &option_test_threads, run->threads) &&
           has_count(call, &option_test_gpus, run->gpus) && has_params(call, run);
}

static bool check_names(Call *call, const Task *task, const Strings *only, Error *error) {
    Strings tests = {0};
    VEC_EACH (run, &task->runs)
        if (!strings_contain(&tests, run->test))
            strings_add(&call->arena, &tests, run->test);
    SCOPED(buf_dispose) Buf all = {0};
    strings_join(&all, &tests, ", ");
    VEC_EACH (name, only)
        if (!strings_contain(&tests, *name))
            return fail_input(error, "%s has no test \"%s\"; its tests are %s", task->name,
                              text_shown(&call->arena, *name), buf_text(&all));
    return true;
}

static bool select_runs(const bool **out, Call *call, const Task *task, Error *error) {
    Strings only = call_values(call, &option_test_only);
    bool *selected = arena_alloc(&call->arena, task->runs.count * sizeof *selected), any = false;
    SCOPED(buf_dispose) Buf others = {0};
    size_t named = 0;
    for (size_t i = 0; i < task->runs.count; i++) {
        const Run *run = &task->runs.items[i];
        if ((only.count && !strings_contain(&only, run->test)) ||
            (run->hidden && call_value(call, &option_test_visible)))
            continue;
        any |= selected[i] = has_shape(call, run);
        if (named++ < MOST_RUNS_LISTED)
            buf_format(&others, "\n  %s", run->label);
    }
    *out = selected;
    return check_names(call, task, &only, error) &&
           (any || !named ||
            fail_input(error, "no run has that shape; there %s:%s%s", named == 1 ? "is" : "are",
                       buf_text(&others), named > MOST_RUNS_LISTED ? "\n  ..." : ""));
}

static bool check_in_kit(Call *call, Error *error) {
    const char *named = call_value(call, &option_course);
    const Course *course = NULL;
    if (named && !open_course(&course, call, true, error))
        return false;
    return (course ? kit_around(&call->arena, course) : kit_find_above(&call->arena)) ||
           fail_input(error, "too few arguments; usage: pargrade test TASK SUBMISSION (only in a "
                             "kit may they be left out; see --help)");
}

bool subject_find(Subject *out, Call *call, Error *error) {
    const Strings *operands = &call->operands;
    const Course *course;
    if ((operands->count < 2 && !check_in_kit(call, error)) ||
        !open_course(&course, call, true, error))
        return false;
    out->location = out->kit = kit_around(&call->arena, course);
    if (out->kit && !kit_read_record(&out->record, out->kit, error))
        return false;
    const char *name =
        operands->count == 2 ? operands->items[0] : json_get_text(out->record, "task");
    if (!task_load(&out->task, &call->arena, course, name ? name : "", error))
        return false;
    const char *given = operands->count ? operands->items[operands->count - 1] : NULL;
    if (given && (operands->count == 2 || !string_equal(given, name)))
        out->location = find_given_path(call, course, given);
    if (!fs_exists(out->location) && !strchr(out->location, ':'))
        return fail_input(error,
                          "%s does not exist; give a file, a folder, an archive or a git URL",
                          text_shown(&call->arena, out->location));
    return select_runs(&out->selected, call, out->task, error);
}
