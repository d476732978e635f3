// A worker's results on their way out. Private to this folder.
//
// Slurm ends or suspends a job by signalling each of its processes, the student's among them, and
// the worker may be the last to hear of it. So a result waits a moment before it is published, and
// is dropped if a signal has come by then: the crash or timeout in it may be Slurm's doing.
#ifndef SLURM_OUTBOX_H
#define SLURM_OUTBOX_H

#include "slurm/evidence_file.h"

typedef struct {
    const char *draft, *path;
    double due;
} HeldResult;

typedef struct {
    Arena arena;
    const char *drafts, *results; // folders on one file system
    VEC(HeldResult) held;
    size_t published;
} Outbox;

// From here on, a suspension of the process is noticed. Those before are forgotten.
Outbox outbox_open(const char *drafts, const char *results);
void outbox_dispose(Outbox *outbox);
bool outbox_add(Outbox *outbox, const char *name, Evidence *evidence_file, Error *error);
// Publishes what is due, or with `all` waits for the rest. Does nothing after a signal.
bool outbox_flush(Outbox *outbox, bool all, Error *error);
bool outbox_saw_suspension(void);

#endif
