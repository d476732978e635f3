// A process of the server that is started again whenever it ends.
#ifndef APP_SERVE_CHILD_H
#define APP_SERVE_CHILD_H

#include "app/caller.h"
#include "base/error.h"

#include <sys/types.h>

typedef struct {
    const char *name;
    const char *title; // as ps shows it; at most 15 bytes
    bool (*run)(Caller *caller, void *context, Error *error);
    void *context;
    Caller *caller;
    pid_t pid; // 0 while it does not run
    double started, not_before;
    unsigned failures; // in a row, soon after a start
} Child;

// Notes that it has ended, if it has.
void child_reap(Child *child);
void child_keep_running(Child *child);
// Lets it tidy up for a few seconds, and then kills it.
void child_stop(Child *child);

#endif
