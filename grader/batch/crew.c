#include "batch/crew.h"

#include <math.h>
#include <poll.h>
#include <sys/signalfd.h>

bool crew_init(Crew *crew, Error *error) {
    pool_init(&crew->pool);
    crew->signals = signalfd(-1, &crew->pool.awaited, SFD_CLOEXEC);
    return crew->signals >= 0 || fail_errno(error, "cannot wait for signals");
}

void crew_dispose(Crew *crew) {
    for (size_t i = 0; i < CREW_SIZE; i++)
        fetcher_dispose(&crew->fetchers[i]);
    if (crew->pool.open)
        fd_dispose(&crew->signals);
    pool_dispose(&crew->pool);
}

bool crew_find_idle(size_t *place, const Crew *crew) {
    for (*place = 0; *place < CREW_SIZE; ++*place)
        if (!crew->fetchers[*place].location)
            return true;
    return false;
}

size_t crew_count_busy(const Crew *crew) {
    size_t count = 0;
    for (size_t i = 0; i < CREW_SIZE; i++)
        count += crew->fetchers[i].location != NULL;
    return count;
}

PoolNews crew_wait(Crew *crew, double seconds) {
    struct pollfd awaited[CREW_SIZE + 1] = {{.fd = crew->signals, .events = POLLIN}};
    nfds_t count = 1;
    for (size_t i = 0; i < CREW_SIZE; i++)
        if (crew->fetchers[i].location)
            awaited[count++] = (struct pollfd){.fd = crew->fetchers[i].socket, .events = POLLIN};
    poll(awaited, count, (int)ceil(1000 * fmax(seconds, 0)));
    return pool_wait(&crew->pool, 0);
}
