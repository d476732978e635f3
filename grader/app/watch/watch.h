// Polls the repositories of some tasks through their deadlines, and grades what comes in.
// docs/watch.md states the rules.
#ifndef WATCH_WATCH_H
#define WATCH_WATCH_H

#include "class/class.h"

// One reading of a task's files and its roster.
typedef struct {
    Arena arena;
    const Task *task;
    Class class;
} Reading;

typedef struct {
    // `out` starts as {0}. `first` is false when the task has been read before.
    bool (*read)(Reading *out, Store *store, const char *task, bool first, void *context,
                 Error *error);
    // These three are called in the process of a round. `open_plan` takes the task's lock, and
    // `close_plan` follows it even if it failed.
    bool (*open_plan)(Plan **out, const Reading *reading, void *context, Error *error);
    void (*close_plan)(void *context);
    // A round follows every change of the results, staff's too, even if it has nothing to grade.
    // A failure here is only logged.
    bool (*after_round)(Store *store, const Reading *reading, void *context, Error *error);
    // Is called for each task when the watch has come to its end.
    bool (*conclude)(Store *store, const Reading *reading, void *context, Error *error);
    void *context;
} WatchHooks;

typedef struct {
    const Course *course; // as it is at the start
    Strings tasks;
    double interval;     // between two polls of a repository
    int64_t sweep_limit; // in seconds
    int64_t until;       // 0 for the last closing time
    Executor *executor;
    WatchHooks hooks;
} WatchOrder;

// Logs to standard output. `*interruption` is the signal that stopped it, if one did.
bool watch_run(int *interruption, const WatchOrder *order, Error *error);

#endif
