#include "app/class/setup.h"

#include "base/clock.h"
#include "base/fs.h"
#include "source/location.h"
#include "store/records.h"

const char *setup_lock_path(Arena *arena, const Store *store, const Task *task) {
    return arena_format(arena, "%s/grade-%s.lock", store->folder, task->name);
}

const char *setup_server_lock_path(Arena *arena, const Store *store) {
    return path_join(arena, store->folder, "serve.lock");
}

// A second `grade` of a task then finds most of its work done.
bool setup_take_turn(Action *action, const RunOptions *options, Error *error) {
    const Task *task = action->task;
    RunnerOptions own = {.keeps_grades = true, .may_emulate = task->course->emulate_gpus};
    if (!action_open_runner(action, task->course, options, own, error))
        return false;
    const char *path = setup_lock_path(action->arena, &action->runner.stores[SCOPE_COURSE], task);
    LockOutcome outcome = lock_try(&action->lock, path, error);
    if (outcome == LOCK_BUSY)
        notify(action->notices, "another `grade` of %s is running; waiting for it to end",
               task->name);
    while (outcome == LOCK_BUSY) {
        clock_sleep(0.1);
        outcome = lock_try(&action->lock, path, error);
    }
    return outcome == LOCK_TAKEN;
}

bool setup_check_clock(Store *store, const Course *course, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    int64_t last, now = clock_unix_time();
    return records_last_collection(&last, store, error) &&
           (now >= last - CLOCK_TOLERANCE ||
            fail_input(error,
                       "this machine's clock says %s, but work was collected %s, so new work would "
                       "be dated wrongly; set the clock, or, if it was wrong then, run `pargrade "
                       "grade --trust-clock` once",
                       course_format_time(&arena, course, now),
                       course_format_time(&arena, course, last)));
}

// Only what lies under a folder that sandboxes can see needs hiding.
static void mask_place(const Plan *plan, const char *place) {
    SCOPED(arena_dispose) Arena arena = {0};
    Location location = location_parse(&arena, place);
    const char *repo = location_is_remote(&location) ? NULL : path_resolve(&arena, location.path);
    if (!repo)
        return;
    bool in_view = path_is_under(repo, "/usr");
    VEC_EACH (tools, &plan->tool_sets)
        VEC_EACH (mount, &(*tools)->toolchain->mounts)
            in_view = in_view || path_is_under(repo, *mount);
    if (in_view)
        runner_mask(plan->runner, fs_is_folder(repo) ? repo : path_folder(&arena, repo));
}

bool setup_plan(Plan **out, Action *action, const Class *class, const char *download,
                Error *error) {
    if (!plan_make(out, &action->runner, action->task, error))
        return false;
    VEC_EACH (member, &class->members)
        mask_place(*out, member->repo);
    if (download)
        mask_place(*out, download);
    return true;
}
