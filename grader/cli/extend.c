#include "cli/common.h"

#include "base/clock.h"
#include "cli/decisions.h"

static const Option option_until = {"--until", NULL, "DATE",
                                    "the new due time, in the course's zone"};
static const Option option_by = {"--by", NULL, "TIME",
                                 "how much later than the task's own: 2d, 12h, 1 week"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *until = call_value(call, &option_until), *by = call_value(call, &option_by);
    DecisionOptions options = decision_options(call);
    Decided decided;
    if (!until == !by)
        return fail_input(error, "give either --until DATE or --by TIME");
    if (!app_extend(&decided, &call->caller, &options, until, by, error))
        return false;
    write_decided(&decided);
    if (decided.decisions.items[0].date > clock_unix_time())
        puts("Work counts from when it is collected, so `watch` must be running at that time, or "
             "`grade` just before it.");
    return true;
}

const Command command_extend = {
    .name = "extend",
    .operands = "TASK STUDENT...",
    .least = 2,
    .most = SIZE_MAX,
    .summary = "give students a later due time",
    .description =
        "Moves the due time, and the closing time with it, before or after the deadline.\n"
        "An extension for one member of a team holds for the whole team.",
    .examples = "pargrade extend derivative 00123 --by 2d --why 'ill'\n"
                "pargrade extend derivative 00123 00456 --until '2026-11-03 20:00' --why 'contest'",
    .options = (const Option *const[]){&option_until, &option_by, &option_why, &option_who, NULL},
    .run = run,
};
