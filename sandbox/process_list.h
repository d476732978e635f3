// A box's processes at one moment, the init left out.
#ifndef SANDBOX_PROCESS_LIST_H
#define SANDBOX_PROCESS_LIST_H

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
} ProcessList;

ProcessList process_list_read(const Sandbox *box);
void process_list_dispose(ProcessList *list);

// The memory of the processes and of System V segments, with `file_bytes` added. It is rough, and
// cheap, while it is clearly under `limit`; above it, whatever is shared counts once.
size_t process_list_memory(ProcessList *list, const Sandbox *box, size_t file_bytes, size_t limit);

#endif
