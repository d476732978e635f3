#include "app/cluster_node.h"

#include "app/serve/node_queue.h"
#include "execute/spread.h"
#include "slurm/slurm.h"

bool app_work_on_node(const char *folder, size_t index, Error *error) {
    return slurm_work(folder, index, error);
}

bool app_stay_on_node(const char *folder, Error *error) {
    return node_queue_run(folder, error);
}

bool app_run_rank(const char *folder, bool place_only, Error *error) {
    return place_only ? spread_hold_ticket(folder, error) : spread_run_rank(folder, error);
}
