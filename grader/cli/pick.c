#include "cli/common.h"

#include "base/text.h"
#include "cli/decisions.h"

static const Option option_clear = {"--clear", NULL, NULL, "take an earlier pick back"};

static bool list_candidates(Call *call, Error *error) {
    Strings paths;
    if (!app_list_candidates(&paths, &call->caller, call->operands.items[0],
                             call->operands.items[1], error))
        return false;
    VEC_EACH (path, &paths)
        puts(text_shown(&call->arena, *path));
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *const *words = call->operands.items, *path = words[2];
    bool clear = call_value(call, &option_clear);
    if (clear && path)
        return fail_input(error, "give either a PATH or --clear");
    if (!clear && !path)
        return list_candidates(call, error);
    DecisionOptions options = decision_options(call);
    options.reason = call_value(call, &option_any_why);
    options.students.count = 1;
    if (!app_pick(&call->caller, &options, path, error))
        return false;
    printf("Noted; `pargrade grade %s` applies it.\n", words[0]);
    return true;
}

const Command command_pick = {
    .name = "pick",
    .operands = "TASK STUDENT [PATH]",
    .least = 2,
    .most = 3,
    .summary = "say which of a student's files is the answer",
    .description =
        "Says which folder or file in a student's hand-in is the answer, where several could be.\n"
        "The pick holds for every later `grade`. Without a PATH, lists the candidates.",
    .examples = "pargrade pick derivative 00123\n"
                "pargrade pick derivative 00123 hw2/final/answer.c\n"
                "pargrade pick derivative 00123 --clear",
    .options = (const Option *const[]){&option_clear, &option_any_why, &option_who, NULL},
    .run = run,
};
