#include "cli/common.h"

#include "cli/decisions.h"

static const Option option_commit = {"--commit", NULL, "ID",
                                     "the commit or snapshot, if several came late"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    DecisionOptions options = decision_options(call);
    Decided decided;
    const char *work;
    if (!app_redate(&decided, &work, &call->caller, &options, call->operands.items[2],
                    call_value(call, &option_commit), error))
        return false;
    write_decided(&decided);
    printf("The work that was dated is %s.\n", work);
    return true;
}

const Command command_redate = {
    .name = "redate",
    .operands = "TASK STUDENT DATE",
    .least = 3,
    .most = 3,
    .summary = "say when a student's work was really handed in",
    .description =
        "Settles lateness that is uncertain, for example from the host's log of pushes.\n"
        "The date holds for that work only, and for the whole team.",
    .examples = "pargrade redate derivative 00123 '2026-10-31 19:58' --why 'push log'\n"
                "pargrade redate derivative 00123 '2026-11-01 09:10' --commit 4f2a91c --why 'log'",
    .options = (const Option *const[]){&option_commit, &option_why, &option_who, NULL},
    .run = run,
};
