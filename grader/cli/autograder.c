#include "cli/common.h"

#include "app/author.h"

static const Option option_output = {"--output", "-o", "FILE", "the .zip to write"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *target = call_value(call, &option_output);
    double points;
    if (!app_make_autograder(&points, &call->caller, call->operands.items[0], target, error))
        return false;
    say("Wrote %s. It holds the reference and the hidden tests: not for students.\n"
        "In Gradescope, give the autograder %g points, and upload it under Configure\n"
        "Autograder, on Ubuntu 22.04 or later. Its README.md says what isolation it has.",
        target, points);
    return true;
}

const Command command_autograder = {
    .name = "autograder",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "write a Gradescope autograder for a task",
    .description =
        "Writes a zip file with setup.sh, run_autograder, the whole task, and pargrade's\n"
        "own source, which setup.sh builds.",
    .examples = "pargrade autograder max-pooling -o autograder.zip\n"
                "pargrade -C ~/course autograder derivative -o derivative-gradescope.zip",
    .options = (const Option *const[]){&option_output, NULL},
    .run = run,
};
