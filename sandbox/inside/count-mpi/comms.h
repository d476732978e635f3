// Communicators, under names that all their ranks agree on.
#ifndef INSIDE_COUNT_MPI_COMMS_H
#define INSIDE_COUNT_MPI_COMMS_H

#include "count-mpi/mail.h"

#include <mpi.h>

#pragma GCC visibility push(hidden)

typedef struct {
    const void *handle;
    uint64_t name, collectives; // how many of those this rank has begun
    int rank, size;             // of all its ranks, on both sides if it has two
    bool has_two_sides;
    int peer_count;
    int peers[]; // the world's ranks for those that a message can name
} Comm;

// After MPI_Init.
void comms_start(void);
// NULL for the null communicator.
Comm *comm_of(MPI_Comm handle);
// For one that `parent` has made in its latest collective.
void comm_adopt(MPI_Comm handle, const Comm *parent);
// A window stands for a copy of its communicator.
void comm_copy_for(const void *window, const Comm *parent);
Comm *comm_known_as(const void *handle);
void comm_forget(const void *handle);

// -1 for none, as for MPI_PROC_NULL.
static inline int comm_peer(const Comm *comm, int rank) {
    return comm && rank >= 0 && rank < comm->peer_count ? comm->peers[rank] : -1;
}

// Trees of tsearch over things that begin with a handle.
void handles_add(void **tree, void *thing);
void *handles_find(void **tree, const void *handle);
void handles_remove(void **tree, const void *handle);

// Zeroed. Ends the process if there is none.
void *allocate(size_t size);
uint64_t mix(uint64_t hash, uint64_t value);

#pragma GCC visibility pop

#endif
