// How far a long piece of work is.
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include "base/error.h"

typedef struct {
    size_t done, total;
    size_t jobs; // that had to be started; the rest was on record
} Progress;

// Called several times a second, and once at the end. May be NULL.
typedef struct {
    void (*show)(const Progress *progress, void *context);
    void *context;
} ProgressSink;

// The error for work that a signal has stopped.
#define fail_interrupted(error) fail((error), "interrupted; what was done so far is kept")

#endif
