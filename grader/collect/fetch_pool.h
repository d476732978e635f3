// Fetchers and pool workers that one process waits for together.
#ifndef COLLECT_FETCH_POOL_H
#define COLLECT_FETCH_POOL_H

#include "schedule/pool.h"
#include "source/fetcher.h"

// Fetches wait for the network, not for cores.
enum { MOST_FETCHERS = 64, FETCHES_FROM_A_HOST = 16 };

// Starts as {0}.
typedef struct {
    Fetcher fetchers[MOST_FETCHERS];
    Pool pool;
    int signals; // readable when the pool has news
} FetchPool;

// As with a pool, Ctrl-C and SIGTERM are from here on reported by fetch_pool_wait.
bool fetch_pool_init(FetchPool *fetch_pool, Error *error);
void fetch_pool_dispose(FetchPool *fetch_pool);

// The place of an idle fetcher; false if all are busy.
bool fetch_pool_find_idle(size_t *place, const FetchPool *fetch_pool);
size_t fetch_pool_count_busy(const FetchPool *fetch_pool);
// Returns early when a fetcher has an answer, or with the pool's news.
PoolNews fetch_pool_wait(FetchPool *fetch_pool, double seconds);

#endif
