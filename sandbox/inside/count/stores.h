// Looks for false sharing, in samples of the addresses to which the threads store.
#ifndef INSIDE_COUNT_STORES_H
#define INSIDE_COUNT_STORES_H

// At each tick.
static inline void stores_sample(void) {}
// At the rank's end.
static inline void stores_advise(void) {}

#endif
