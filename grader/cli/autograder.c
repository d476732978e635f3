#include "cli/common.h"

#include "base/fs.h"
#include "kit/autograder.h"
#include "kit/packing.h"
#include "source/replacing.h"

static const Option option_output = {"--output", "-o", "FILE", "the .zip to write"};

static const ArchiveKind AUTOGRADER = {
    "an autograder that pargrade wrote",
    (const char *const[]){"run_autograder", "task", "pargrade.tar.gz", NULL}, NULL};

static bool run(Status *status, Call *call, Error *error) {
    const char *target = call_value(call, &option_output);
    const Task *task;
    Plan *plan;
    Draft draft;
    SCOPED(runner_dispose) Runner runner = {0};
    *status = STATUS_DONE;
    if (!target || !string_ends_with(target, ".zip") || fs_is_folder(target))
        return fail_input(error, "Gradescope takes a zip file; name it, as in -o autograder.zip");
    if (!check_may_replace(target, &AUTOGRADER, error) || !open_task(&task, call, true, error) ||
        !open_runner(&runner, call, task->course, (RunnerOptions){.may_emulate = true}, error) ||
        !plan_make(&plan, &runner, task, error) || !autograder_make(&draft, plan, error) ||
        !draft_write_archive(&draft, target, "", 0600, error))
        return false;
    Terminal terminal = terminal_of(stdout);
    terminal_write_block(
        &terminal, "",
        arena_format(
            &call->arena,
            "Wrote %s. It holds the reference and the hidden tests: not for students.\n"
            "In Gradescope, give the autograder %g points, and upload it under Configure\n"
            "Autograder, on Ubuntu 22.04 or later. Its README.md says what isolation it has.",
            target, task->max_score));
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
