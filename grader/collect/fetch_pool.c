#include "collect/fetch_pool.h"

#include <math.h>
#include <poll.h>
#include <sys/signalfd.h>

bool fetch_pool_init(FetchPool *fetch_pool, Error *error) {
    pool_init(&fetch_pool->pool);
    fetch_pool->signals = signalfd(-1, &fetch_pool->pool.awaited, SFD_CLOEXEC);
    return fetch_pool->signals >= 0 || fail_errno(error, "cannot wait for signals");
}

void fetch_pool_dispose(FetchPool *fetch_pool) {
    for (size_t i = 0; i < MOST_FETCHERS; i++)
        fetcher_dispose(&fetch_pool->fetchers[i]);
    if (fetch_pool->pool.open)
        fd_dispose(&fetch_pool->signals);
    pool_dispose(&fetch_pool->pool);
}

bool fetch_pool_find_idle(size_t *place, const FetchPool *fetch_pool) {
    for (*place = 0; *place < MOST_FETCHERS; ++*place)
        if (!fetch_pool->fetchers[*place].location)
            return true;
    return false;
}

size_t fetch_pool_count_busy(const FetchPool *fetch_pool) {
    size_t count = 0;
    for (size_t i = 0; i < MOST_FETCHERS; i++)
        count += fetch_pool->fetchers[i].location != NULL;
    return count;
}

PoolNews fetch_pool_wait(FetchPool *fetch_pool, double seconds) {
    struct pollfd awaited[MOST_FETCHERS + 1] = {{.fd = fetch_pool->signals, .events = POLLIN}};
    nfds_t count = 1;
    for (size_t i = 0; i < MOST_FETCHERS; i++)
        if (fetch_pool->fetchers[i].location)
            awaited[count++] =
                (struct pollfd){.fd = fetch_pool->fetchers[i].socket, .events = POLLIN};
    poll(awaited, count, (int)ceil(1000 * fmax(seconds, 0)));
    return pool_wait(&fetch_pool->pool, 0);
}
