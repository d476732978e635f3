#include "cli/common.h"

#include "base/text.h"
#include "cli/decisions.h"
#include "reports/decision_text.h"

static bool list(Call *call, Error *error) {
    Arena *arena = &call->arena;
    Decided all;
    if (!app_list_decisions(&all, &call->caller, call->operands.items[0], error))
        return false;
    VEC_EACH (decision, &all.decisions)
        printf("%s  %s%s%s\n", course_format_time(arena, all.course, decision->time),
               text_shown(arena, decision->student), decision->student[0] ? ": " : "",
               decision_text(arena, all.course, decision));
    if (!all.decisions.count)
        printf("Staff have decided nothing about %s.\n", all.task);
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    DecisionOptions options = decision_options(call);
    Strings numbers = call_later_operands(call);
    Decided decided;
    options.students.count = 0;
    if (!numbers.count)
        return list(call, error);
    return app_undo(&decided, &call->caller, &options, &numbers, error) && write_decided(&decided);
}

const Command command_undo = {
    .name = "undo",
    .operands = "TASK [NUMBER...]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "take staff's decisions back, or list them",
    .description =
        "Takes back an extension, excusal, adjustment, mark, comment, deduction, fix, date or\n"
        "settlement. It stays in the history.\n"
        "Without a NUMBER, lists the task's decisions with their numbers.",
    .examples = "pargrade undo derivative\n"
                "pargrade undo derivative 12 --why 'wrong student'",
    .options = (const Option *const[]){&option_why, &option_who, NULL},
    .run = run,
};
