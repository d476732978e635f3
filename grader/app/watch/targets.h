// From a roster to the repositories that are polled.
#ifndef APP_WATCH_TARGETS_H
#define APP_WATCH_TARGETS_H

#include "app/watch/state.h"

// Gives the task the targets of a reading that is about to become its own. Those that stay keep
// their state, and new ones take theirs from the database. On failure nothing has changed.
bool targets_replace(Watch *watch, Watched *watched, Reading *fresh, Error *error);
void targets_dispose(Watched *watched);

#endif
