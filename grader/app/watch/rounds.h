// When rounds of grading start and stop. One runs at a time.
#ifndef APP_WATCH_ROUNDS_H
#define APP_WATCH_ROUNDS_H

#include "app/watch/state.h"

// Starts one if there may be work, or stops the one in progress for a sweep.
void rounds_advance(Watch *watch);
// Takes what the round's process left.
void rounds_finish(Watch *watch, const Evidence *evidence);
// Lets the round in progress tidy up, and waits briefly for its end.
void rounds_stop(Watch *watch);
// Nothing is left to grade, or trying has failed.
bool rounds_are_over(const Watch *watch, const Watched *watched);

#endif
