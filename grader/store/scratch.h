// A process's own temporary folder inside a state folder, and locks between processes.
#ifndef STORE_SCRATCH_H
#define STORE_SCRATCH_H

#include "base/error.h"

typedef struct {
    const char *path;
    int lock;
} ScratchFolder;

// Also removes the folders of processes that were killed.
bool scratch_folder_open(ScratchFolder *out, Arena *arena, const char *state_folder, Error *error);
void scratch_folder_dispose(ScratchFolder *folder);

typedef enum { LOCK_TAKEN, LOCK_BUSY, LOCK_FAILED } LockOutcome;

// The lock holds until `*fd` is closed or the process ends, however it ends.
LockOutcome lock_try(int *fd, const char *path, Error *error);

#endif
