// Which repository is looked at next, and what date goes on what was seen.
#ifndef APP_WATCH_LOOKS_H
#define APP_WATCH_LOOKS_H

#include "app/watch/state.h"

// As many as the fetch pool and the hosts allow; those of a sweep first.
void looks_start(Watch *watch);
// Takes the answers that are there into the journal.
void looks_finish(Watch *watch);
// Gives up the task's polls, and with `sweeps_too` all its looks.
void looks_abandon(Watch *watch, const Watched *watched, bool sweeps_too);
void looks_abandon_target(Watch *watch, const Target *target);

bool is_open(const Watched *watched);
// Each repository has been tried since the watch began, unless its host is being left alone.
bool all_were_tried(const Watched *watched);

#endif
