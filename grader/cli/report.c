#include "cli/graded.h"

#include "base/path.h"
#include "base/text.h"
#include "pages/report.h"

static const Option option_output = {"--output", "-o", "FOLDER",
                                     "where the pages go; it is made if need be"};

static const char *describe_release(Arena *arena, const ReportSummary *summary) {
    if (!summary->released)
        return "hidden tests give only a verdict";
    return summary->released == summary->students
               ? "the task is released"
               : arena_format(arena, "hidden tests are open to %zu of them", summary->released);
}

static void say_where(Call *call, const char *folder, const ReportSummary *summary) {
    Terminal terminal = terminal_of(stdout);
    Arena *arena = &call->arena;
    SCOPED(buf_dispose) Buf text = {0};
    buf_format(&text, "for staff      %s\n", path_join(arena, folder, REPORT_INDEX));
    buf_format(&text, "to hand out    %s/  (%zu page%s, each for its own student; %s)\n",
               path_join(arena, folder, REPORT_STUDENTS), summary->students,
               text_plural(summary->students), describe_release(arena, summary));
    if (summary->has_leaderboard)
        buf_format(&text, "to publish     %s\n", path_join(arena, folder, REPORT_LEADERBOARD));
    terminal_write_block(&terminal, "", buf_text(&text));
}

static bool run(Status *status, Call *call, Error *error) {
    const char *folder = call_value(call, &option_output);
    const Task *task;
    SCOPED(store_dispose) Store store = {0};
    Class class;
    ReportSummary summary;
    if (!folder || !folder[0])
        return fail_input(error, "say where the pages go, with -o FOLDER");
    if (!open_task(&task, call, false, error) ||
        !open_graded_class(&store, &class, call, task, error) ||
        !report_write(&summary, &store, task, folder, error))
        return false;
    say_where(call, folder, &summary);
    if (summary.unsettled)
        remark("%zu of %zu students have no score yet, or one that may still change; " REPORT_INDEX
               " says why",
               summary.unsettled, summary.students);
    *status = summary.unsettled ? STATUS_INCOMPLETE : STATUS_DONE;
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
        "staff. A score that is still open makes the exit status 3.",
    .examples = "pargrade report max-pooling -o report\n"
                "pargrade -C ~/course report derivative --output ~/reports/derivative",
    .options = (const Option *const[]){&option_output, NULL},
    .run = run,
};
