// Shares out cores and cards among all pargrade processes of a machine, whoever runs them.
//
// What is claimed is a name in the abstract namespace of Unix sockets. It needs no file and no
// permission, the kernel frees it when its holder dies, and a box has a namespace of its own.
// Nothing listens there.
#ifndef SCHEDULE_CLAIM_H
#define SCHEDULE_CLAIM_H

#include "base/error.h"
#include "toolchain/machine.h"

typedef struct {
    const PhysicalCores *cores; // to choose from
    size_t core_count;          // that no other claim may have
    Gpus gpus;
    bool gpus_alone; // else they are shared with others who share
    // Anyone can hold a name for ever. After this many seconds, the rest is used unclaimed.
    double patience;
} ClaimOrder;

typedef struct {
    Arena arena;
    VEC(int) names; // a descriptor for each
    Cores cores;
    double deadline;
    bool gave_up;
    int failure; // an errno
} Claim;

// Waits for its turn.
bool claim_take(Claim *out, const ClaimOrder *order, Error *error);
void claim_dispose(Claim *claim);

#endif
