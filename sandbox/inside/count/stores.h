// Looks for false sharing, in samples of the addresses to which the threads store.
#ifndef INSIDE_COUNT_STORES_H
#define INSIDE_COUNT_STORES_H

// At each tick.
void stores_sample(void);
// At the rank's end.
void stores_advise(void);

#endif
