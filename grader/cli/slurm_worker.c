#include "cli/command.h"

#include "app/cluster_node.h"
#include "base/text.h"
#include "base/units.h"

static bool run(Ending *ending, Call *call, Error *error) {
    const char *folder = call->operands.items[0], *task = call->operands.items[1];
    int64_t index;
    *ending = ENDED_WELL;
    if (!task)
        return app_stay_on_node(folder, error);
    if (!parse_integer(&index, task) || index < 0)
        return fail_input(error, "INDEX is the number of a task of the job array, not \"%s\"",
                          text_shown(&call->arena, task));
    return app_work_on_node(folder, (size_t)index, error);
}

const Command command_slurm_worker = {
    .name = "slurm-worker",
    .operands = "FOLDER [INDEX]",
    .least = 1,
    .most = 2,
    .summary = "what a job of `--executor slurm` runs on its node",
    .description =
        "Grades the hand-ins of one task of a job array, and leaves their results in the array's\n"
        "folder for `grade` to record. Without INDEX, it stays and grades what `serve` sends.\n"
        "Call it yourself only to see why a job fails on a node.",
    .examples = "pargrade slurm-worker .pargrade/slurm/pool/pargrade-pool-0123456789abcdef 0\n"
                "srun pargrade slurm-worker .pargrade/slurm/pool/pargrade-pool-0123456789abcdef 3",
    .options = (const Option *const[]){NULL},
    .run = run,
};
