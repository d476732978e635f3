// Before a kit is written, the solution must pass in it.
#include "kit/kit.h"

#include "base/fs.h"
#include "base/path.h"
#include "course/kit.h"
#include "kit/packing.h"
#include "trial/examples.h"
#include "trial/trial.h"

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
    // Speed says more about this machine than about the kit, and timing needs a quiet one.
    VEC_EACH (run, &task->runs)
        if (run_is_timed(run)) {
            run->speed = NULL;
            run->unit = NULL;
        }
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
