// When to leave a failing host alone. Pure: the caller brings the time.
#ifndef COLLECT_HOSTS_H
#define COLLECT_HOSTS_H

#include "source/fetch.h"

typedef struct {
    const char *name; // "" for this machine's disks
    size_t busy;      // looks in progress
    unsigned strikes; // repositories in a row that have newly failed
    unsigned pauses;  // in a row; 0 while it is polled as usual
    double paused_at, resumes_at;
} Host;

typedef VEC(Host *) Hosts;

// Adds it if need be.
Host *hosts_find(Hosts *hosts, Arena *arena, const char *name);
// For a poll; a sweep does not ask. After a pause, one look at a time finds out how the host is.
bool host_may_be_polled(const Host *host, double now);

typedef struct {
    double began, ended;
    bool failed;
    bool failed_before; // the repository's look before this one failed too
    HostTrouble trouble;
} Contact;

typedef enum { HOST_AS_BEFORE, HOST_PAUSED, HOST_RECOVERED } HostChange;

HostChange host_learn(Host *host, const Contact *contact, double interval);

// The interval, doubled for each failure, up to five minutes; never less than the interval.
double back_off(double interval, unsigned failures);

#endif
