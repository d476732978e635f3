// What pargrade does on a cluster's node, in the jobs that `grade` has submitted.
#ifndef APP_CLUSTER_NODE_H
#define APP_CLUSTER_NODE_H

#include "base/error.h"

// Grades the hand-ins of one task of the job array whose folder this is.
bool app_work_on_node(const char *folder, size_t index, Error *error);
// Runs one rank of a run on several nodes, or only holds its place with Slurm's PMIx server.
bool app_run_rank(const char *folder, bool place_only, Error *error);

#endif
