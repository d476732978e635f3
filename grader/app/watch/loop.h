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
} WatchOrder;

bool watch_loop(const WatchOrder *order, Error *error);

#endif
