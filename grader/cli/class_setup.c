#include "cli/class_setup.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "cli/enrolment.h"
#include "collect/collect.h"
#include "source/location.h"

const Option option_roster = {"--roster", NULL, "FILE",
                              "a CSV with id, name and repo, or a platform's; it is remembered"};

// A second `grade` of a task waits its turn, and then finds most of its work done.
static bool take_turn(int *lock, Call *call, const Store *store, const Task *task, Error *error) {
    const char *path = arena_format(&call->arena, "%s/grade-%s.lock", store->folder, task->name);
    LockOutcome outcome = lock_try(lock, path, error);
    if (outcome == LOCK_BUSY)
        remark("another `grade` of %s is running; waiting for it to end", task->name);
    while (outcome == LOCK_BUSY) {
        clock_sleep(0.1);
        outcome = lock_try(lock, path, error);
    }
    return outcome == LOCK_TAKEN;
}

// Only what lies under a folder that sandboxes can see needs hiding.
static void mask_place(Runner *runner, const Plan *plan, const char *place) {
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
        runner_mask(runner, fs_is_folder(repo) ? repo : path_folder(&arena, repo));
}

static bool open_and_lock(ClassSetup *out, Call *call, const Task *task, Error *error) {
    RunnerOptions options = {.keeps_grades = true, .may_emulate = task->course->emulate_gpus};
    return open_runner(&out->runner, call, task->course, options, error) &&
           take_turn(&out->lock, call, &out->runner.stores[SCOPE_COURSE], task, error);
}

static bool make_plan(ClassSetup *out, const Task *task, Error *error) {
    if (!plan_make(&out->plan, &out->runner, task, error))
        return false;
    VEC_EACH (member, &out->class.members)
        mask_place(&out->runner, out->plan, member->repo);
    if (out->from.paths.path)
        mask_place(&out->runner, out->plan, out->from.paths.path);
    return true;
}

static bool read_given_roster(Class *class, Call *call, const Task *task, Error *error) {
    const char *roster = call_value(call, &option_roster);
    return !roster || class->roster_path ||
           enrolment_read(class, call, task, find_given_path(call, task->course, roster), error);
}

static bool read_class(ClassSetup *out, Call *call, const Task *task, Error *error) {
    Store *store = &out->runner.stores[SCOPE_COURSE];
    if (!from_download_choose(&out->from, call, store, task, error))
        return false;
    if (out->from.paths.path)
        return from_download_read(&out->from, &out->class, call, &out->runner, task, error);
    return read_given_roster(&out->class, call, task, error) &&
           enrolment_recall(&out->class, call, store, task, error);
}

bool class_setup_open(ClassSetup *out, Call *call, const char *name, Error *error) {
    const Course *course;
    const Task *task;
    if (!open_course(&course, call, false, error) ||
        !task_load(&task, &call->arena, course, name, error))
        return false;
    // A bad roster leaves no state behind. But the state may say that it needs no repositories.
    bool is_first =
        !call_value(call, &option_from) && !fs_exists(runner_state_folder(&call->arena, course));
    return (!is_first || read_given_roster(&out->class, call, task, error)) &&
           open_and_lock(out, call, task, error) && read_class(out, call, task, error) &&
           make_plan(out, task, error);
}

bool class_setup_open_for(ClassSetup *out, Call *call, const Task *task, const Class *class,
                          Error *error) {
    out->class = *class;
    return open_and_lock(out, call, task, error) && make_plan(out, task, error);
}

bool class_setup_begin_pass(ClassSetup *setup, Error *error) {
    Store *store = &setup->runner.stores[SCOPE_COURSE];
    return from_download_remember(&setup->from, store, setup->plan->task, error) &&
           records_begin_pass(&setup->class, store, setup->plan->task->name, error);
}

bool class_setup_collect(ClassSetup *setup, const ProgressSink *sink, Error *error) {
    const FromDownload *from = &setup->from;
    if (from->stored_only)
        return true;
    return from->paths.path
               ? import_record(&from->import, &setup->class, from->arrivals, error)
               : collect_class(&setup->runner, setup->plan->task->name, &setup->class, sink, error);
}

void class_setup_dispose(ClassSetup *setup) {
    fd_dispose(&setup->lock);
    runner_dispose(&setup->runner);
}
