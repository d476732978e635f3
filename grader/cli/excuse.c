#include "cli/deciding.h"

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(desk_dispose) Desk desk = {0};
    if (!desk_open(&desk, call, false, error))
        return false;
    for (size_t i = 1; i < call->operands.count; i++) {
        if (!desk_check_student(&desk, call->operands.items[i], error))
            return false;
        desk_queue(&desk, (Decision){.student = call->operands.items[i], .kind = DECISION_EXCUSAL});
    }
    return desk_record(status, &desk, error);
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
