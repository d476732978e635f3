#include "cli/common.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "batch/class.h"
#include "batch/collect.h"
#include "judge/result.h"
#include "reports/class_table.h"
#include "roster/roster.h"

static const Option option_roster = {"--roster", NULL, "FILE",
                                     "a CSV with the columns id, name and repo; it is remembered"};
static const Option option_no_fetch = {"--no-fetch", NULL, NULL,
                                       "grade the stored snapshots and contact no repository"};

static bool read_roster(Class *class, Call *call, const char *path, Error *error) {
    Roster roster = {0};
    if (!roster_load(&roster, &call->arena, path, error))
        return false;
    const char *absolute = path_resolve(&call->arena, path);
    *class = (Class){.roster_path = absolute ? absolute : path};
    VEC_EACH (student, &roster)
        *VEC_ADD(&call->arena, &class->members) =
            (Member){student->id, student->name, student->repo, student->folder};
    return true;
}

// `class` holds the roster that was given, if one was. The remembered one is read anew, so that
// edits to it count.
static bool recall_class(Class *class, Call *call, Store *store, const Task *task, Error *error) {
    Class stored;
    if (!records_class(&stored, &call->arena, store, task->name, error))
        return false;
    if (!class->roster_path && !stored.roster_path)
        return fail_input(error,
                          "%s has no roster yet; give one with --roster FILE, a CSV with the "
                          "columns id,name,repo",
                          task->name);
    if (!class->roster_path && !fs_is_file(stored.roster_path)) {
        remark("%s is gone, so the class is taken as it last read", stored.roster_path);
        *class = stored;
    }
    if (!class->roster_path && !read_roster(class, call, stored.roster_path, error))
        return false;
    class->pass = stored.pass;
    return true;
}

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
        bool in_view = path_is_under(member->repo, "/usr");
        VEC_EACH (kit, &plan->kits)
            VEC_EACH (mount, &(*kit)->toolchain->mounts)
                in_view = in_view || path_is_under(member->repo, *mount);
        if (in_view)
            workshop_mask(workshop, fs_is_folder(member->repo)
                                        ? member->repo
                                        : path_folder(&workshop->arena, member->repo));
    }
}

static bool collect_and_grade(Plan *plan, const Class *class, const Call *call, Error *error) {
    SCOPED(progress_line_dispose) ProgressLine line = progress_line_start(stderr, "collecting");
    ProgressSink sink = progress_sink(&line);
    if (!call_value(call, &option_no_fetch) &&
        !collect_class(plan->workshop, plan->task->name, class, &sink, error))
        return false;
    progress_line_dispose(&line);
    line = progress_line_start(stderr, "grading");
    return class_grade(plan, class, &sink, error);
}

static bool summarize(Status *status, Store *store, const Task *task, const Class *class,
                      Error *error) {
    SCOPED(class_table_dispose) ClassTable table = {0};
    VEC_EACH (member, &class->members) {
        SCOPED(json_dispose) json_t *result = NULL;
        if (!class_result(&result, store, task, class, member, error))
            return false;
        class_table_add(&table, result);
    }
    Terminal terminal = terminal_of(stdout);
    class_table_write(&terminal, &table, task->name);
    if (table.late && class->pass == 1)
        terminal_write(
            &terminal, TONE_OPEN,
            "\nThis first collection came after the due time, so all work counts as late: "
            "lateness goes by\nwhen pargrade first saw the work, as a commit's date can be "
            "forged. Grade once at the deadline,\nor move \"due\" in course.yaml.\n");
    *status = table.open || table.stale ? STATUS_INCOMPLETE : STATUS_DONE;
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    const Task *task;
    const char *roster = call_value(call, &option_roster);
    Class class = {0};
    if (!open_task(&task, call, false, error) ||
        (roster && !read_roster(&class, call, find_given_path(call, task->course, roster), error)))
        return false;
    SCOPED(workshop_dispose) Workshop workshop = {0};
    SCOPED(fd_dispose) int lock = -1;
    WorkshopOptions options = {.keeps_grades = true, .may_emulate = task->course->emulate_gpus};
    Store *store = &workshop.stores[SCOPE_COURSE];
    Plan *plan;
    if (!open_workshop(&workshop, call, task->course, options, error) ||
        !take_turn(&lock, call, store, task, error) ||
        !recall_class(&class, call, store, task, error) ||
        !plan_make(&plan, &workshop, task, error) ||
        !records_begin_pass(&class, store, task->name, error))
        return false;
    mask_repositories(&workshop, plan, &class);
    bool done = collect_and_grade(plan, &class, call, error);
    call->interruption = workshop.interruption;
    return done && summarize(status, store, task, &class, error);
}

const Command command_grade = {
    .name = "grade",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "collect and grade a class",
    .description =
        "Fetches every student's work, grades it, and prints a table of the class. Run it again "
        "at\n"
        "any time: it goes on where it was stopped, and builds and runs only what has changed.",
    .examples = "pargrade grade max-pooling --roster roster.csv\n"
                "pargrade grade max-pooling -j 8\n"
                "pargrade grade max-pooling --no-fetch    # after mending a test",
    .options = (const Option *const[]){&option_roster, &option_no_fetch, &option_jobs,
                                       &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
