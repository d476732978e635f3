// Polls the repositories of some tasks through their deadlines, and grades what comes in.
// docs/watch.md states the rules.
#ifndef APP_WATCH_H
#define APP_WATCH_H

#include "app/status.h"

typedef struct {
    double interval;     // between two polls of a repository
    int64_t sweep_limit; // in seconds
} WatchPace;

typedef struct {
    Strings tasks;
    const char *roster; // or NULL; it is remembered
    WatchPace pace;
    const char *until;  // a date or a duration; NULL for the last closing time
    const char *report; // a folder whose pages are kept up to date, or NULL
    ExecutorChoice executor;
    RunOptions run;
    void (*conclude)(const ClassSummary *summary, void *context); // for each task, at the end
    void *context;
} WatchOptions;

// Its log is the caller's events.
bool app_watch(Caller *caller, const WatchOptions *options, Error *error);

#endif
