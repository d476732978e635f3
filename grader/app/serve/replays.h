// Runs the replays that staff ask for on the site, which the web process must not do.
#ifndef APP_SERVE_REPLAYS_H
#define APP_SERVE_REPLAYS_H

#include "app/caller.h"

// For about so many seconds, or until it is interrupted.
void replays_serve(Caller *caller, const char *course, const RunOptions *run, double seconds);

#endif
