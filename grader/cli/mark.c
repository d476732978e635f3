#include "cli/common.h"

#include "app/comment.h"
#include "cli/decisions.h"
#include "reports/export.h"
#include <math.h>

static const Option option_from = {"--from", NULL, "FILE",
                                   "a CSV with id, a column for each item, and perhaps why"};

static const Option option_progress = {"--progress", NULL, NULL,
                                       "say how far the marking has come, and who has marked"};

static bool write_progress(Call *call, Error *error) {
    MarkingProgress progress;
    if (!app_marking_progress(&progress, &call->caller, call->operands.items[0], error))
        return false;
    for (MarkingState state = 0; state < MARKING_STATE_COUNT; state++)
        say("%5zu %s", progress.states[state], marking_state_name(state));
    VEC_EACH (marker, &progress.markers)
        say("%s: hand-ins %zu, comments %zu%s", marker->name, marker->hand_ins, marker->comments,
            marker->given ? arena_format(&call->arena, "; %zu of the %zu given to them are marked",
                                         marker->given_done, marker->given)
                          : "");
    return true;
}

static bool write_sheet(Call *call, Error *error) {
    MarkingSheet sheet;
    if (!app_marking_sheet(&sheet, &call->caller, call->operands.items[0], error))
        return false;
    fputs("id,name", stdout);
    VEC_EACH (item, &sheet.policy.rubric) {
        putchar(',');
        export_csv_text(stdout, arena_format(&call->arena, "%s (of %g)", item->name, item->points));
    }
    printf(",%s,%s\n", sheet.reason_heading, sheet.stamp_heading);
    VEC_EACH (row, &sheet.rows) {
        export_csv_text(stdout, row->id);
        putchar(',');
        export_csv_text(stdout, row->name);
        for (size_t i = 0; i < sheet.policy.rubric.count; i++)
            printf(",%s", isnan(row->points[i])
                              ? ""
                              : arena_format(&call->arena, "%.10g", row->points[i]));
        printf(",,%s\n", sheet.stamp);
    }
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *from = call_value(call, &option_from), *const *words = call->operands.items;
    size_t count = call->operands.count;
    DecisionOptions options = decision_options(call);
    Decided decided;
    if (call_value(call, &option_progress))
        return count == 1 && !from ? write_progress(call, error)
                                   : fail_input(error, "--progress goes with only a TASK");
    if (count != 1 && (from || count != 4))
        return fail_input(error, "give either STUDENT ITEM POINTS or --from FILE");
    if (count == 1 && !from)
        return write_sheet(call, error);
    if (from ? !app_mark_from_sheet(&decided, &call->caller, &options, from, error)
             : !app_mark(&decided, &call->caller, &options, words[2], words[3], error))
        return false;
    if (!decided.decisions.count)
        puts("No mark is new.");
    return write_decided(&decided);
}

const Command command_mark = {
    .name = "mark",
    .operands = "TASK [STUDENT ITEM POINTS]",
    .least = 1,
    .most = 4,
    .summary = "give points for the items of a task's rubric",
    .description =
        "A score is incomplete until every item has a mark. A mark holds for the whole team,\n"
        "and they can read its reason. With only a TASK, writes a sheet to fill in.",
    .examples = "pargrade mark derivative 00123 style 1.5 --why 'one long function'\n"
                "pargrade mark derivative > marks.csv\n"
                "pargrade mark derivative --from marks.csv --why 'as in the marking guide'",
    .options =
        (const Option *const[]){&option_from, &option_progress, &option_why, &option_who, NULL},
    .run = run,
};
