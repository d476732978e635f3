#include "cli/enrolment.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "batch/class.h"
#include "batch/collect.h"
#include "cli/graded.h"
#include "reports/changes.h"
#include "source/location.h"

static const Option option_roster = {
    "--roster", NULL, "FILE", "a CSV with id, name and repo, or a platform's; it is remembered"};
static const Option option_no_fetch = {"--no-fetch", NULL, NULL,
                                       "grade the stored snapshots and contact no repository"};

static const Option option_preview = {"--preview", NULL, NULL,
                                      "show who would go up or down, and change no result"};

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

static bool collect_and_grade(Plan *plan, const Class *class, const Call *call,
                              const Preview *preview, Error *error) {
    SCOPED(progress_line_dispose) ProgressLine line = progress_line_start(stderr, "collecting");
    ProgressSink sink = progress_sink(&line);
    if (!call_value(call, &option_no_fetch) &&
        !collect_class(plan->workshop, plan->task->name, class, &sink, error))
        return false;
    progress_line_dispose(&line);
    line = progress_line_start(stderr, "grading");
    return class_grade(plan, class, &(ClassWork){.preview = preview}, &sink, error);
}

static bool summarize(Status *status, Store *store, const Task *task, const Class *class,
                      Error *error) {
    SCOPED(class_table_dispose) ClassTable table = {0};
    int64_t first;
    if (!tabulate_class(&table, store, task, class, error) ||
        !records_first_collection(&first, store, task->name, error))
        return false;
    Terminal terminal = terminal_of(stdout);
    class_table_write(&terminal, &table, task->name);
    if (table.late && first > course_schedule(task->course, task->name)->due)
        terminal_write(
            &terminal, TONE_OPEN,
            "\nThe first collection came after the due time, so all work counts as late.\n"
            "Lateness goes by when pargrade first saw the work, as a commit's date can "
            "be\nforged. Move \"due\" in course.yaml; next time, grade just before it.\n");
    *status = table.open || table.stale ? STATUS_INCOMPLETE : STATUS_DONE;
    return true;
}

static void note_change(size_t member, const json_t *before, const json_t *after, void *changes) {
    changes_set(changes, member, before, after);
}

static bool preview_class(Status *status, Plan *plan, const Class *class, const Call *call,
                          Error *error) {
    SCOPED(changes_dispose) Changes changes;
    changes_init(&changes, class->members.count);
    if (!collect_and_grade(plan, class, call, &(Preview){note_change, &changes}, error))
        return false;
    Terminal terminal = terminal_of(stdout);
    changes_write(&terminal, &changes);
    *status = changes.unfinished ? STATUS_INCOMPLETE : STATUS_DONE;
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    const Task *task;
    const char *roster = call_value(call, &option_roster);
    Class class = {0};
    if (!open_task(&task, call, false, error) ||
        (roster &&
         !enrolment_read(&class, call, task, find_given_path(call, task->course, roster), error)))
        return false;
    SCOPED(workshop_dispose) Workshop workshop = {0};
    SCOPED(fd_dispose) int lock = -1;
    WorkshopOptions options = {.keeps_grades = true, .may_emulate = task->course->emulate_gpus};
    Store *store = &workshop.stores[SCOPE_COURSE];
    bool previews = call_value(call, &option_preview);
    Plan *plan;
    if (!open_workshop(&workshop, call, task->course, options, error) ||
        !take_turn(&lock, call, store, task, error) ||
        !enrolment_recall(&class, call, store, task, error) ||
        !plan_make(&plan, &workshop, task, error) ||
        (!previews && !records_begin_pass(&class, store, task->name, error)))
        return false;
    mask_repositories(&workshop, plan, &class);
    bool done = previews ? preview_class(status, plan, &class, call, error)
                         : collect_and_grade(plan, &class, call, NULL, error) &&
                               summarize(status, store, task, &class, error);
    call->interruption = workshop.interruption;
    return done;
}

const Command command_grade = {
    .name = "grade",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "collect and grade a class",
    .description =
        "Fetches every student's work, grades it, and prints a table of the class. Run it again\n"
        "at any time: it goes on where it was stopped, and builds and runs only what has changed.",
    .examples = "pargrade grade max-pooling --roster roster.csv\n"
                "pargrade grade max-pooling -j 8\n"
                "pargrade grade max-pooling --no-fetch --preview    # after mending a test",
    .options =
        (const Option *const[]){&option_roster, &option_no_fetch, &option_preview, &option_jobs,
                                &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
