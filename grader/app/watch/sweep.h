// The moments that matter: a sweep at each, or a record that there was none.
#ifndef APP_WATCH_SWEEP_H
#define APP_WATCH_SWEEP_H

#include "app/watch/state.h"

// Finds the coming moments and the end anew.
bool sweep_read_terms(Watch *watch, Watched *watched, Error *error);
bool sweep_is_due(const Watched *watched);
// Begins a sweep that is due, gives up on what is beyond its limit, and ends one that is over.
void sweep_advance(Watch *watch, Watched *watched);
// Whether some repository still waits for its look to begin.
bool sweep_is_owed(const Watched *watched);
// Records that the sweep of `moment` did not reach the target in time.
void sweep_miss(Watch *watch, Watched *watched, Target *target, int64_t moment);

// Gives a failed fetch to each target that nobody has looked at since a moment before the horizon.
bool sweep_record_gaps(Watch *watch, Watched *watched, Error *error);

// The last sweep is over, and nothing is left to look at.
bool watched_has_ended(const Watched *watched);

#endif
