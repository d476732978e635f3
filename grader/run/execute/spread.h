// A run whose ranks are spread over the nodes of a Slurm job.
//
// Each rank has a box of its own, which shares its node's network. A rank runner on that node
// starts it and leaves what it printed and wrote in a shared folder; all of that is then put into
// one box here, and observed like any run.
//
// The ranks find each other through Slurm's PMIx server, which unlike mpirun's starts no programs
// for its clients. But it kills its whole job step when a rank dies, so the rank runners are a
// second step, and the first only holds each rank's ticket: the variables that lead to that server.
#ifndef EXECUTE_SPREAD_H
#define EXECUTE_SPREAD_H

#include "base/error.h"

// What srun starts for each rank.
bool spread_hold_ticket(const char *folder, Error *error);
bool spread_run_rank(const char *folder, Error *error);

#endif
