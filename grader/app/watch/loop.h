// The watch itself: one process polls, and starts another for each round of grading.
#ifndef APP_WATCH_LOOP_H
#define APP_WATCH_LOOP_H

#include "app/action.h"
#include "app/watch.h"

typedef struct {
    Caller *caller;
    const WatchOptions *options;
    const Course *course; // as it is at the start
    Strings tasks;        // each once
    int64_t until;        // 0 for the last closing time
    Executor *executor;
    // The server begins the passes and grades. The watch only collects, and has no end.
    bool is_served;
} WatchOrder;

bool watch_loop(const WatchOrder *order, Error *error);
// A task has one watch at a time, for as long as `*lock` is open.
bool watch_take_lock(int *lock, const Store *store, const char *task, Error *error);

#endif
