#include "collect/hosts.h"

#include <math.h>

enum { STRIKES_FOR_A_PAUSE = 3, LONGEST_PAUSE = 300, MOST_DOUBLINGS = 20 };

Host *hosts_find(Hosts *hosts, Arena *arena, const char *name) {
    VEC_EACH (host, hosts)
        if (string_equal((*host)->name, name))
            return *host;
    Host *host = arena_alloc(arena, sizeof *host);
    host->name = arena_strdup(arena, name);
    *VEC_ADD(arena, hosts) = host;
    return host;
}

bool host_may_be_polled(const Host *host, double now) {
    return !host->pauses || (now >= host->resumes_at && !host->busy);
}

double back_off(double interval, unsigned failures) {
    int doublings = failures < MOST_DOUBLINGS ? (int)failures : MOST_DOUBLINGS;
    return fmax(interval, fmin(ldexp(interval, doublings), LONGEST_PAUSE));
}

static HostChange pause_host(Host *host, double now, double interval) {
    host->paused_at = now;
    host->resumes_at = now + back_off(interval, ++host->pauses);
    return HOST_PAUSED;
}

HostChange host_learn(Host *host, const Contact *contact, double interval) {
    // What was under way when the pause began is no news.
    if (!host->name[0] || contact->began < host->paused_at)
        return HOST_AS_BEFORE;
    if (!contact->failed || (host->pauses && contact->trouble == TROUBLE_NONE)) {
        bool was_paused = host->pauses;
        host->strikes = host->pauses = 0;
        return was_paused ? HOST_RECOVERED : HOST_AS_BEFORE;
    }
    if (host->pauses)
        return contact->began >= host->resumes_at ? pause_host(host, contact->ended, interval)
                                                  : HOST_AS_BEFORE;
    // A repository that is known to be broken says nothing about its host.
    if (contact->failed_before || contact->trouble == TROUBLE_NONE)
        return HOST_AS_BEFORE;
    return ++host->strikes >= STRIKES_FOR_A_PAUSE || contact->trouble == TROUBLE_RATE_LIMIT
               ? pause_host(host, contact->ended, interval)
               : HOST_AS_BEFORE;
}
