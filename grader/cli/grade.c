#include "cli/class_setup.h"

#include "class/class.h"
#include "cli/class_summary.h"
#include "cli/executors.h"
#include "reports/changes.h"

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
    Store *store = &setup.runner.stores[SCOPE_COURSE];
    bool done = call_value(call, &option_preview)
                    ? preview_class(status, &setup, executor, error)
                    : class_setup_begin_pass(&setup, error) &&
                          collect_and_grade(&setup, executor, NULL, error) &&
                          write_class_summary(status, SUMMARY_UNDER_TABLE, store, setup.plan->task,
                                              &setup.class, error);
    call->interruption = setup.runner.interruption;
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
    .choices = &executor_choices,
    .run = run,
};
