// Serves a course: keeps the front end, the grading process and the watch of the repositories
// running, and follows edits to the course's files. docs/server.md states the rules.
#ifndef APP_SERVE_H
#define APP_SERVE_H

#include "app/site.h"
#include "app/watch.h"

typedef struct {
    const char *roster; // or NULL; it is remembered
    const char *url;    // at which people reach the server
    WatchPace pace;
    ExecutorChoice executor;
    RunOptions run;
    // The web process. It runs until it is ended, and is started again if it dies.
    bool (*front_end)(CourseSite *site, void *context, Error *error);
    void (*on_ready)(void *context); // once hand-ins can be taken
    void *context;
} ServeOptions;

// Ends only by a signal, or if it cannot start. Its log is the caller's notices.
bool app_serve(Caller *caller, const ServeOptions *options, Error *error);

// The URL that `serve` was last given or chose; NULL if the course has not been served.
bool app_served_url(const char **out, Caller *caller, Error *error);

#endif
