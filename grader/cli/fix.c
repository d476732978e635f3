#include "cli/common.h"

#include "cli/decisions.h"

static const Option option_copy_to = {"--copy-to", NULL, "FOLDER",
                                      "write the hand-in there, to be mended"};
static const Option option_deduct = {"--deduct", NULL, "N", "the points that the fix costs"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *copy = call_value(call, &option_copy_to), *changes;
    DecisionOptions options = decision_options(call);
    Decided decided;
    if (!copy == (call->operands.count < 3))
        return fail_input(error, "give either the mended PATH or --copy-to FOLDER");
    if (copy ? !app_copy_hand_in(&call->caller, &options, copy, error)
             : !app_fix(&decided, &changes, &call->caller, &options, call->operands.items[2],
                        call_value(call, &option_deduct), error))
        return false;
    if (copy) {
        printf("Mend the files in %s, then name that folder in place of --copy-to.\n", copy);
        return true;
    }
    fputs(changes, stdout);
    return write_decided(&decided);
}

const Command command_fix = {
    .name = "fix",
    .operands = "TASK STUDENT [PATH]",
    .least = 2,
    .most = 3,
    .summary = "grade a version of a hand-in that staff have mended",
    .description =
        "PATH is one mended file, or a mended copy of the whole hand-in. It is graded in\n"
        "place of the student's, with the same date, until they hand in other work.",
    .examples = "pargrade fix derivative 00123 --copy-to mend\n"
                "pargrade fix derivative 00123 mend --deduct 2 --why 'a semicolon was missing'\n"
                "pargrade fix derivative 00123 answer.c --deduct 0 --why 'sent by mail'",
    .options =
        (const Option *const[]){&option_copy_to, &option_deduct, &option_why, &option_who, NULL},
    .run = run,
};
