// The replays that staff ask for in a regrade request. Each is a post that waits for its text.
#ifndef APP_SERVE_REPLAYS_H
#define APP_SERVE_REPLAYS_H

#include "app/caller.h"
#include "base/error.h"

bool replays_are_wanted(bool *out, const char *course, Error *error);
// One that is cut short stays wanted. False is a fault of the store.
bool replays_run_next(Caller *caller, const RunOptions *run, Error *error);

#endif
