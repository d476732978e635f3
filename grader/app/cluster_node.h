// What pargrade does on a cluster's node, in the jobs that `grade` and `serve` have submitted.
#ifndef APP_CLUSTER_NODE_H
#define APP_CLUSTER_NODE_H

#include "base/error.h"

// Grades the hand-ins of one task of the job array whose folder this is.
bool app_work_on_node(const char *folder, size_t index, Error *error);
// Grades what `serve` sends to the worker whose folder this is, until it is let go.
bool app_stay_on_node(const char *folder, Error *error);
// Runs one rank of a run on several nodes, or only holds its place with Slurm's PMIx server.
bool app_run_rank(const char *folder, bool place_only, Error *error);

#endif
