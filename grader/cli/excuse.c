#include "cli/common.h"

#include "cli/decisions.h"

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    DecisionOptions options = decision_options(call);
    Decided decided;
    return app_excuse(&decided, &call->caller, &options, error) && write_decided(&decided);
}

const Command command_excuse = {
    .name = "excuse",
    .operands = "TASK STUDENT...",
    .least = 2,
    .most = SIZE_MAX,
    .summary = "leave a task out of students' grades",
    .description =
        "The task gets no score, which is neither a zero nor unfinished. It uses none of\n"
        "the student's late days, and totals are made from their other tasks.",
    .examples = "pargrade excuse derivative 00123 --why 'joined in week 4'\n"
                "pargrade excuse derivative 00123 00456 --why 'field trip' --who 'head TA'",
    .options = (const Option *const[]){&option_why, &option_who, NULL},
    .run = run,
};
