#ifndef PROBE_WATCH_H
#define PROBE_WATCH_H

#include "probe/wording.h"

// NULL unless the watch has found a deadlock.
const Cause *deadlock_watch_cause(const DeadlockWatch *watch);

#endif
