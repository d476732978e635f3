#include "cli/class_setup.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "cli/enrolment.h"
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

// Only a repository under a folder that sandboxes can see needs hiding.
static void mask_repositories(Workshop *workshop, const Plan *plan, const Class *class) {
    VEC_EACH (member, &class->members) {
        SCOPED(arena_dispose) Arena arena = {0};
        Location location = location_parse(&arena, member->repo);
        const char *repo =
            location_is_remote(&location) ? NULL : path_resolve(&arena, location.path);
        if (!repo)
            continue;
        bool in_view = path_is_under(repo, "/usr");
        VEC_EACH (kit, &plan->kits)
            VEC_EACH (mount, &(*kit)->toolchain->mounts)
                in_view = in_view || path_is_under(repo, *mount);
        if (in_view)
            workshop_mask(workshop, fs_is_folder(repo) ? repo : path_folder(&arena, repo));
    }
}

static bool open_and_lock(ClassSetup *out, Call *call, const Task *task, Error *error) {
    WorkshopOptions options = {.keeps_grades = true, .may_emulate = task->course->emulate_gpus};
    return open_workshop(&out->workshop, call, task->course, options, error) &&
           take_turn(&out->lock, call, &out->workshop.stores[SCOPE_COURSE], task, error);
}

static bool make_plan(ClassSetup *out, const Task *task, Error *error) {
    if (!plan_make(&out->plan, &out->workshop, task, error))
        return false;
    mask_repositories(&out->workshop, out->plan, &out->class);
    return true;
}

bool class_setup_open(ClassSetup *out, Call *call, const char *name, Error *error) {
    const Course *course;
    const Task *task;
    const char *roster = call_value(call, &option_roster);
    if (!open_course(&course, call, false, error) ||
        !task_load(&task, &call->arena, course, name, error) ||
        (roster &&
         !enrolment_read(&out->class, call, task, find_given_path(call, course, roster), error)))
        return false;
    return open_and_lock(out, call, task, error) &&
           enrolment_recall(&out->class, call, &out->workshop.stores[SCOPE_COURSE], task, error) &&
           make_plan(out, task, error);
}

bool class_setup_open_for(ClassSetup *out, Call *call, const Task *task, const Class *class,
                          Error *error) {
    out->class = *class;
    return open_and_lock(out, call, task, error) && make_plan(out, task, error);
}

void class_setup_dispose(ClassSetup *setup) {
    fd_dispose(&setup->lock);
    workshop_dispose(&setup->workshop);
}
