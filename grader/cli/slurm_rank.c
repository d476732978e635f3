#include "cli/common.h"

#include "app/cluster_node.h"

static const Option option_ticket = {"--ticket", NULL, NULL,
                                     "only hold the rank's place with Slurm's PMIx server"};

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    return app_run_rank(call->operands.items[0], call_value(call, &option_ticket), error);
}

const Command command_slurm_rank = {
    .name = "slurm-rank",
    .operands = "FOLDER",
    .least = 1,
    .most = 1,
    .summary = "what srun starts for each rank of a run on several nodes",
    .description =
        "Runs one rank in a sandbox that shares the node's network, and reports on it in FOLDER.\n"
        "A worker of `grade --executor slurm` calls it.",
    .examples = "srun --mpi=pmix pargrade slurm-rank FOLDER --ticket\n"
                "srun --mpi=none pargrade slurm-rank FOLDER",
    .options = (const Option *const[]){&option_ticket, NULL},
    .run = run,
};
