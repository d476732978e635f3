// Threads of a rank that wait at an address, until another wakes them with a stamp.
#ifndef INSIDE_COUNT_WAITS_H
#define INSIDE_COUNT_WAITS_H

#include "count/turns.h"

#include <time.h>

typedef struct Waiter {
    struct Waiter *next;
    const void *address;
    Seat *seat; // NULL while it works for a pool, and has no key to get
    _Atomic uint32_t is_woken;
    CountStamp cause;
    uint64_t key;
} Waiter;

// `time` is NULL for never.
typedef struct {
    clockid_t clock;
    const struct timespec *time;
    bool ends_if_cancelled;
} Deadline;

#define NO_DEADLINE ((Deadline){0})

bool deadline_has_passed(Deadline deadline);

// From here on a wake counts. The thread keeps its key until waiter_block.
void waiter_join(Waiter *waiter, const void *address);
// `key` is KEY_BLOCKED or KEY_AWAY.
void waiter_block(Waiter *waiter, uint64_t key);
// For some milliseconds at most. True if it has been woken.
bool waiter_nap(Waiter *waiter);
// Whether or not it was woken, which it tells.
bool waiter_leave(Waiter *waiter);

// Those that have waited longest. Any thread may call this.
void waiters_wake(const void *address, unsigned count, CountStamp cause);
unsigned waiters_at(const void *address);

#endif
