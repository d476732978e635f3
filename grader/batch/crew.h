// Fetchers and pool workers that one process waits for together.
#ifndef BATCH_CREW_H
#define BATCH_CREW_H

#include "batch/pool.h"
#include "source/fetcher.h"

// Fetches wait for the network, not for cores.
enum { CREW_SIZE = 64, FETCHES_FROM_A_HOST = 16 };

// Starts as {0}.
typedef struct {
    Fetcher fetchers[CREW_SIZE];
    Pool pool;
    int signals; // readable when the pool has news
} Crew;

// As with a pool, Ctrl-C and SIGTERM are from here on reported by crew_wait.
bool crew_init(Crew *crew, Error *error);
void crew_dispose(Crew *crew);

// The place of an idle fetcher; false if all are busy.
bool crew_find_idle(size_t *place, const Crew *crew);
size_t crew_count_busy(const Crew *crew);
// Returns early when a fetcher has an answer, or with the pool's news.
PoolNews crew_wait(Crew *crew, double seconds);

#endif
