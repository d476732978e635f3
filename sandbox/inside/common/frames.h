// Where the student's program is: the calling thread's frames that lie in the main executable.
// Safe in a signal handler.
#ifndef INSIDE_FRAMES_H
#define INSIDE_FRAMES_H

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum { FRAMES_MAX = 16, TRAIL_MAX = 32 };

// Innermost first, and ready for `addr2line -i`.
typedef struct {
    uint32_t count;
    uint32_t addresses[FRAMES_MAX];
} Frames;

// The return addresses that a walk passed, and where on the stack it found each.
typedef struct {
    uint32_t count;
    bool whole;
    struct {
        const uintptr_t *slot;
        uintptr_t value;
    } steps[TRAIL_MAX];
} Trail;

// `out` is valid at every moment, so that a walk which faults on a ruined stack leaves its start.
void frames_collect(Frames *out);
// The same, with the trail from the stack address `base` outwards.
void frames_collect_with_trail(Frames *out, Trail *trail, const void *base);
// For the same thread at the same `base`: true if a new walk would find the same frames. It takes
// nanoseconds where a walk takes microseconds.
bool trail_holds(const Trail *trail);

bool frames_in_executable(const void *address);

#pragma GCC visibility pop

#endif
