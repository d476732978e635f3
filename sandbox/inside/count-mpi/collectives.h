#ifndef INSIDE_COUNT_MPI_COLLECTIVES_H
#define INSIDE_COUNT_MPI_COLLECTIVES_H

#include "count-mpi/operations.h"

#define UNPACK(...) __VA_ARGS__

// Waits for all ranks of `comm`, unless that is NULL, and goes on from those that it needs.
__attribute__((visibility("hidden"))) void collective_meet(Comm *comm, Needs needs, int root);

#endif
