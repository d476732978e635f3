#ifndef PROBE_WATCH_H
#define PROBE_WATCH_H

#include "probe/probe.h"

// NULL unless the watch has found a deadlock.
const char *deadlock_watch_cause(const DeadlockWatch *watch);

#endif
