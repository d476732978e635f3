// Locks of any kind. They are taken and given back in turn, so the real lock shows who holds it on
// the ideal machine. A lease hides the short sections of others, so each lock also keeps the time
// until which those have used it up.
#ifndef INSIDE_COUNT_LOCKS_H
#define INSIDE_COUNT_LOCKS_H

#include "count/waits.h"

// Takes the real lock and gives 0, or gives EBUSY or another error.
typedef int TryLock(void *lock);

// Gives what `try` gave at last, or ETIMEDOUT.
int lock_acquire(void *lock, TryLock *try, Deadline deadline);
// After the thread has got a lock that only one can hold. `place` is 0 unless it is the student's.
void lock_begin_section(const void *lock, uint32_t place);
// Before and after the real lock is given back. Any thread may call these.
void lock_end_section(const void *lock);
void lock_wake(const void *lock, unsigned count);

// At the rank's end.
void locks_advise(void);

#endif
