#include "cli/deciding.h"

static const Option option_points = {"--points", NULL, "N", "add these; take them off if negative"};
static const Option option_score = {"--score", NULL, "N",
                                    "make this the score, whatever the tests give now or later"};

static bool read_change(Decision *out, Desk *desk, Error *error) {
    const char *points = call_value(desk->call, &option_points);
    const char *score = call_value(desk->call, &option_score);
    if (!points == !score)
        return fail_input(error, "give either --points N or --score N");
    *out = (Decision){.kind = points ? DECISION_ADJUSTMENT : DECISION_SCORE};
    return desk_read_points(&out->points, desk, points ? "--points" : "--score",
                            points ? points : score, error) &&
           (points || out->points >= 0 ||
            fail_input(error, "a score is not below 0; --points takes points off"));
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(desk_dispose) Desk desk = {0};
    Decision decision;
    Strings named = {0};
    if (!desk_open(&desk, call, true, error) || !read_change(&decision, &desk, error))
        return false;
    for (size_t i = 1; i < call->operands.count; i++) {
        const Member *member;
        if (!find_member(&member, call, &desk.class, call->operands.items[i], error))
            return false;
        decision.student = member->id;
        if (!strings_contain(&named, member->id))
            desk_queue(&desk, decision);
        strings_add(&call->arena, &named, member->id);
    }
    return desk_record(status, &desk, error);
}

const Command command_adjust = {
    .name = "adjust",
    .operands = "TASK STUDENT...",
    .least = 2,
    .most = SIZE_MAX,
    .summary = "change students' scores by hand",
    .description =
        "Applies at once, after any late penalty, and stays through every regrade. It is\n"
        "for the students named, not their teams. They can read the reason.",
    .examples = "pargrade adjust derivative 00123 --points 2 --why 'the statement was unclear'\n"
                "pargrade adjust derivative 00123 --points -1.5 --why 'prints the table by hand'\n"
                "pargrade adjust derivative 00456 --score 8 --why 'shown in the lab'",
    .options =
        (const Option *const[]){&option_points, &option_score, &option_why, &option_who, NULL},
    .run = run,
};
