#include "cli/common.h"

#include "cli/decisions.h"

static const Option option_kind = {"--kind", NULL, "KIND",
                                   "the kind of hold, as `status` names it"};
static const Option option_by = {
    "--by", NULL, "commit|seen",
    "for lateness, the date that counts (default: the earliest possible)"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    DecisionOptions options = decision_options(call);
    Decided decided;
    return app_settle(&decided, &call->caller, &options, call_value(call, &option_kind),
                      call_value(call, &option_by), error) &&
           write_decided(&decided);
}

const Command command_settle = {
    .name = "settle",
    .operands = "TASK [STUDENT...]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "accept scores that are held",
    .description =
        "Accepts the figure as it is, for the students named or for all with that kind of hold.\n"
        "Work that comes later can be held again. `undo` takes it back.",
    .examples =
        "pargrade settle derivative --kind lateness --by commit --why 'nobody looked at 20:00'\n"
        "pargrade settle derivative 00123 --kind branch --why 'only notes on that branch'",
    .options = (const Option *const[]){&option_kind, &option_by, &option_why, &option_who, NULL},
    .run = run,
};
