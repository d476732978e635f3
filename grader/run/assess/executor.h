// Where a class's hand-ins are graded: on this machine, or on a cluster.
#ifndef ASSESS_EXECUTOR_H
#define ASSESS_EXECUTOR_H

#include "assess/assess_all.h"

// A snapshot in the course's store.
typedef struct {
    Digest snapshot;
    const char *within; // the folder or file in it that holds the answer, or NULL
} HandIn;

typedef struct {
    const HandIn *items; // the same one may occur several times
    size_t count;
    // Is given each item's result exactly once, in any order; it lasts for that call. It may
    // begin a transaction in the course's store, which the executor commits. False ends the work.
    bool (*take)(size_t index, const Result *result, void *context, Error *error);
    void *context;
} Batch;

// False if a store failed or the user interrupted; what was taken until then is kept.
typedef bool Executor(Plan *plan, const Batch *batch, const ProgressSink *sink, Error *error);

Executor executor_local;

#endif
