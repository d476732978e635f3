#include "cli/common.h"

#include "app/export.h"
#include "base/text.h"

static const Option option_output = {"--output", "-o", "FOLDER",
                                     "where the pages go; it is made if need be"};

static const char *describe_release(Arena *arena, const ReportOutcome *report) {
    if (!report->released)
        return "hidden tests give only a verdict";
    return report->released == report->students
               ? "the task is released"
               : arena_format(arena, "hidden tests are revealed to %zu of them", report->released);
}

static bool run(Ending *ending, Call *call, Error *error) {
    const char *folder = call_value(call, &option_output);
    ReportOutcome report;
    if (!folder || !folder[0])
        return fail_input(error, "say where the pages go, with -o FOLDER");
    if (!app_report(&report, &call->caller, call->operands.items[0], folder, error))
        return false;
    say("for staff      %s", report.index);
    say("to hand out    %s/  (%zu page%s, each for its own student; %s)", report.student_pages,
        report.students, text_plural(report.students), describe_release(&call->arena, &report));
    if (report.leaderboard)
        say("to publish     %s", report.leaderboard);
    *ending = report.unsettled ? ENDED_INCOMPLETE : ENDED_WELL;
    return true;
}

const Command command_report = {
    .name = "report",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "write a class's results as HTML pages",
    .description =
        "Writes the results of the last `grade` as pages that need no server and no network: one\n"
        "for the class, and one for each student. It runs nothing. The folder as a whole is for\n"
        "staff. A score that is still incomplete makes the exit status 3.",
    .examples = "pargrade report max-pooling -o report\n"
                "pargrade -C ~/course report derivative --output ~/reports/derivative",
    .options = (const Option *const[]){&option_output, NULL},
    .run = run,
};
