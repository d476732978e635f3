#include "cli/class_setup.h"

#include "batch/class.h"
#include "cli/executors.h"
#include "cli/graded.h"
#include "reports/changes.h"
#include "store/decisions.h"

static const Option option_no_fetch = {"--no-fetch", NULL, NULL,
                                       "grade the stored snapshots and contact no repository"};

static const Option option_preview = {"--preview", NULL, NULL,
                                      "show who would go up or down, and change no result"};

static bool collect_and_grade(ClassSetup *setup, Executor *executor, const Preview *preview,
                              Error *error) {
    SCOPED(progress_line_dispose) ProgressLine line = progress_line_start(stderr, "collecting");
    ProgressSink sink = progress_sink(&line);
    if (!class_setup_collect(setup, &sink, error))
        return false;
    progress_line_dispose(&line);
    line = progress_line_start(stderr, "grading");
    return class_grade(setup->plan, &setup->class,
                       &(ClassWork){.executor = executor, .preview = preview}, &sink, error);
}

// Extensions are given before there is a roster to check their ids against.
static bool remark_on_stray_extensions(Store *store, const Task *task, const Class *class,
                                       Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Decisions decisions;
    Strings strays = {0};
    if (!decisions_of(&decisions, &arena, store, task->name, NULL, error))
        return false;
    VEC_EACH (decision, &decisions)
        if (decision->kind == DECISION_EXTENSION && !decision->undone &&
            !member_named(class, decision->student))
            strings_add(&arena, &strays, decision->student);
    remark_on_students("given an extension, but not in the roster", &strays);
    return true;
}

static bool summarize(Status *status, Store *store, const Task *task, const Class *class,
                      Error *error) {
    SCOPED(class_table_dispose) ClassTable table = {0};
    int64_t first;
    if (!remark_on_stray_extensions(store, task, class, error) ||
        !tabulate_class(&table, store, task, class, error) ||
        !records_first_collection(&first, store, task->name, error))
        return false;
    Terminal terminal = terminal_of(stdout);
    class_table_write(&terminal, &table, task->name);
    if (table.late_by_sight && first > course_schedule(task->course, task->name)->due)
        terminal_write(
            &terminal, TONE_OPEN,
            "\nThe first collection came after the due time, so all work counts as late.\n"
            "Lateness goes by when pargrade first saw the work, as a commit's date can be forged.\n"
            "  - Move \"due\" in course.yaml to after that collection, or\n"
            "  - trust the commits' dates this once: give the task `late: {by: commit}`, or\n"
            "  - date each hand-in from the host's log with `pargrade redate`.\n"
            "Next time, start `pargrade watch` before the due time.\n");
    *status = class_table_is_settled(&table) ? STATUS_DONE : STATUS_INCOMPLETE;
    return true;
}

static void note_change(size_t member, const json_t *before, const json_t *after, void *changes) {
    changes_set(changes, member, before, after);
}

static bool preview_class(Status *status, ClassSetup *setup, Executor *executor, Error *error) {
    SCOPED(changes_dispose) Changes changes;
    changes_init(&changes, setup->class.members.count);
    if (!collect_and_grade(setup, executor, &(Preview){note_change, &changes}, error))
        return false;
    Terminal terminal = terminal_of(stdout);
    changes_write(&terminal, &changes);
    *status = changes.unfinished ? STATUS_INCOMPLETE : STATUS_DONE;
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(class_setup_dispose)
    ClassSetup setup = {.lock = -1, .from.stored_only = call_value(call, &option_no_fetch)};
    Executor *executor;
    if (!class_setup_open(&setup, call, call->operands.items[0], error) ||
        !choose_executor(&executor, call, setup.plan->task->course, error))
        return false;
    Store *store = &setup.workshop.stores[SCOPE_COURSE];
    bool done = call_value(call, &option_preview)
                    ? preview_class(status, &setup, executor, error)
                    : class_setup_begin_pass(&setup, error) &&
                          collect_and_grade(&setup, executor, NULL, error) &&
                          summarize(status, store, setup.plan->task, &setup.class, error);
    call->interruption = setup.workshop.interruption;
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
                "pargrade grade max-pooling --executor slurm\n"
                "pargrade grade max-pooling --from submissions.zip -j 8\n"
                "pargrade grade max-pooling --no-fetch --preview    # after mending a test",
    .options =
        (const Option *const[]){&option_roster, &option_from, &option_worksheet, &option_downloaded,
                                &option_no_fetch, &option_preview, &option_executor, &option_jobs,
                                &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
