#include "cli/common.h"

#include "cli/decisions.h"

static const Option option_points = {"--points", NULL, "N", "add these; take them off if negative"};
static const Option option_score = {"--score", NULL, "N",
                                    "make this the score, whatever the tests give now or later"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *points = call_value(call, &option_points), *score = call_value(call, &option_score);
    DecisionOptions options = decision_options(call);
    Decided decided;
    if (!points == !score)
        return fail_input(error, "give either --points N or --score N");
    return app_adjust(&decided, &call->caller, &options, points, score, error) &&
           write_decided(&decided);
}

const Command command_adjust = {
    .name = "adjust",
    .operands = "TASK STUDENT...",
    .least = 2,
    .most = SIZE_MAX,
    .summary = "change students' scores by hand",
    .description =
        "Applies at once, after any late penalty. If the tests' points change under --points,\n"
        "the score is held. It is for the students named, not their teams. They can read the "
        "reason.",
    .examples = "pargrade adjust derivative 00123 --points 2 --why 'the statement was unclear'\n"
                "pargrade adjust derivative 00123 --points -1.5 --why 'prints the table by hand'\n"
                "pargrade adjust derivative 00456 --score 8 --why 'shown in the lab'",
    .options =
        (const Option *const[]){&option_points, &option_score, &option_why, &option_who, NULL},
    .run = run,
};
