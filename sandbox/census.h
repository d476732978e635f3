// A box's processes at one moment, the init left out.
#ifndef SANDBOX_CENSUS_H
#define SANDBOX_CENSUS_H

#include "sandbox/box.h"

typedef struct {
    int64_t pid, parent, threads;
    const char *folder; // under /proc: of a thread that is alive
    size_t private_bytes, shared_bytes, mapped_bytes;
    bool blocked;
} Process;

typedef struct {
    Arena arena;
    int proc; // borrowed
    VEC(Process) processes;
    int64_t tasks;
} Census;

Census census_take(const Sandbox *box);
void census_dispose(Census *census);

// The memory of the processes and of System V segments, with `file_bytes` added. It is rough, and
// cheap, while it is clearly under `limit`; above it, whatever is shared counts once.
size_t census_memory(Census *census, const Sandbox *box, size_t file_bytes, size_t limit);

#endif
