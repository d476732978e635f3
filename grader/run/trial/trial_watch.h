// Grades a hand-in on this machine again whenever it is saved.
#ifndef TRIAL_TRIAL_WATCH_H
#define TRIAL_TRIAL_WATCH_H

#include "trial/trial.h"

typedef struct {
    void (*begin)(void *context);
    void (*show)(const Grade *grade, void *context);
    void *context;
} TrialSink;

// A save that changes what the compiler sees ends the runs under way, and starts them anew. Goes on
// until a fault, or until the runner is interrupted, which is no error.
bool trial_watch(const Trial *trial, const TrialSink *sink, Error *error);

#endif
