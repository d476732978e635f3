// Finds data races between OpenMP threads. The program is compiled with ThreadSanitizer's hooks,
// and linked with this library in place of its runtime, which does not understand GCC's OpenMP.
//
// Now and then a thread is held just before a write, while the others run on. If one of them comes
// to the same bytes, both are about to use them with nothing to order the two. That is a race by
// definition, so no way of synchronising needs to be known here, and none can be mistaken.
#ifndef INSIDE_RACES_H
#define INSIDE_RACES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// Declares and begins one of the functions that the compiler calls.
#define HOOK(type, signature)                                                                      \
    type __tsan_##signature;                                                                       \
    type __tsan_##signature

#pragma GCC visibility push(hidden)

typedef struct {
    uintptr_t start, end;
    bool writes;
} Access;

// Reports a race if another thread is held before a write to these bytes. Only the first is
// reported.
void watches_check(Access access);
// Holds the calling thread before its write, until the others have had their chance. `visit` says
// how often the thread has come to this place in the code.
void watches_hold(Access write, uint32_t visit);

// Whether every thread of the process sleeps, apart from those listed.
bool threads_sleep_but(const pid_t *listed, size_t count);
// The CPU time that all threads but the caller have used.
double threads_seconds_of_others(void);

#pragma GCC visibility pop

#endif
