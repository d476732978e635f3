#include "cli/common.h"

#include "app/grade.h"
#include "cli/class_summary.h"
#include "cli/decisions.h"

static const Option option_no_fetch = {"--no-fetch", NULL, NULL,
                                       "grade the stored snapshots and contact no repository"};
static const Option option_preview = {"--preview", NULL, NULL,
                                      "show who would go up or down, and change no result"};

static const Option option_trust_clock = {
    "--trust-clock", NULL, NULL, "collect although the clock is behind the last collection"};
static const Option option_from = {
    "--from", NULL, "PATH",
    "a Canvas or Moodle download, or a folder of folders; it is remembered"};
static const Option option_worksheet = {
    "--worksheet", NULL, "FILE", "Moodle's grading worksheet, for the times; it is remembered"};
static const Option option_downloaded = {"--downloaded", NULL, "DATE",
                                         "when the download was made, for work that has no time"};

static bool preview(Ending *ending, Call *call, const GradeOptions *options, Error *error) {
    Terminal terminal = terminal_of(stdout);
    Changes changes;
    if (!app_preview_grades(&changes, &call->caller, options, error))
        return false;
    changes_write(&terminal, &changes);
    *ending = changes.unfinished ? ENDED_INCOMPLETE : ENDED_WELL;
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    GradeOptions options = {.task = call->operands.items[0],
                            .roster = call_value(call, &option_roster),
                            .from = call_value(call, &option_from),
                            .worksheet = call_value(call, &option_worksheet),
                            .downloaded = call_value(call, &option_downloaded),
                            .reason = call_value(call, &option_any_why),
                            .no_fetch = call_value(call, &option_no_fetch),
                            .trust_clock = call_value(call, &option_trust_clock)};
    ClassSummary summary;
    if (!read_run_options(&options.run, call, error) ||
        !read_executor(&options.executor, call, error))
        return false;
    if (call_value(call, &option_preview))
        return preview(ending, call, &options, error);
    if (!app_grade(&summary, &call->caller, &options, error))
        return false;
    write_class_summary(ending, SUMMARY_UNDER_TABLE, &summary);
    return true;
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
                                &option_no_fetch, &option_preview, &option_any_why,
                                &option_trust_clock, &option_executor, &option_jobs,
                                &option_no_shortcuts, &option_no_sandbox, NULL},
    .choices = &executor_choices,
    .run = run,
};
