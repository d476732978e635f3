// What a kit must be before it is written: free of the solution, and passed by it.
#include "kit/kit.h"

#include "base/fs.h"
#include "base/path.h"
#include "course/kit.h"
#include "kit/packing.h"
#include "splice/content.h"
#include "trial/examples.h"
#include "trial/trial.h"

static bool is_submitted(const Task *task, const char *name) {
    VEC_EACH (file, &task->submit)
        if (string_equal(file->name, name) || string_equal(path_name(file->name), name))
            return true;
    return false;
}

static const char *find_copy(const Draft *files, Bytes content) {
    VEC_EACH (file, &files->files)
        if (equal_but_for_space(file->content, content))
            return file->name;
    return NULL;
}

// One of several files may well be the starter's too, as a header often is.
bool kit_check_for_solution(const StudentKit *kit, const Draft *files, const char *where,
                            Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Task *task = kit->task;
    const Variant *starter = task->starter;
    Draft solution = {.arena = &arena};
    const char *first = NULL;
    if (starter && string_equal(starter->verdict, "passed"))
        return true;
    if (!draft_copy_all(&solution, "", &kit->solution, error))
        return false;
    VEC_EACH (file, &solution.files) {
        if (!is_submitted(task, file->name))
            continue;
        const char *copy = find_copy(files, file->content);
        if (!copy)
            return true;
        first = first ? first : copy;
    }
    return !first || fail_input(error,
                                "%s would give the solution away: %s is a copy of it; take that "
                                "file out, and make the kit again",
                                where, first);
}

static bool test_in(Grade *out, const StudentKit *kit, Runner *runner, const char *folder,
                    Error *error) {
    SCOPED(runner_dispose) Runner own = {0};
    Arena *arena = &runner->arena;
    const Course *course;
    const Task *task;
    if (!course_load(&course, arena, path_join(arena, folder, KIT_COURSE), error) ||
        !task_load(&task, arena, course, kit->task->name, error))
        return fail_within(error, "the kit would not load");
    if (!kit->task->reference)
        return true;
    // A student has an Open MPI of their own; here it is the course's.
    Course *here = arena_copy(arena, course, sizeof *course);
    here->mpi = kit->task->course->mpi;
    RunnerOptions options = runner->options;
    options.course_is_ours = false;
    Trial trial = {.location = folder, .is_reference = true};
    bool done = runner_open(&own, here, &options, error) &&
                plan_make(&trial.plan, &own, task, error) &&
                trial_run(out, arena, &trial, NULL, error);
    runner->interruption = own.interruption;
    return done;
}

bool kit_try(Grade *out, const StudentKit *kit, Runner *runner, Error *error) {
    Arena *arena = &runner->arena;
    const char *folder = path_join(arena, runner->scratch[SCOPE_CALL].path, "kit");
    Draft solved = {.arena = arena};
    VEC_EACH (file, &kit->draft.files)
        *VEC_ADD(arena, &solved.files) = *file;
    *out = (Grade){0};
    return draft_copy_all(&solved, "", &kit->solution, error) &&
           draft_write(&solved, folder, error) && test_in(out, kit, runner, folder, error);
}
