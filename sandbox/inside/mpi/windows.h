// One-sided communication. A window counts as a communicator, whose collectives are its fences and
// its end. MPI_Win_post and MPI_Win_complete count as messages that are no traffic.
#ifndef INSIDE_MPI_WINDOWS_H
#define INSIDE_MPI_WINDOWS_H

#include "mpi/checks.h"

#pragma GCC visibility push(hidden)

enum { WINDOWS_MAX = 16, PARTNERS_MAX = 64 };

typedef enum { FENCE_NONE, FENCE_OPEN, FENCE_USED } FenceState;

// The ranks of an epoch by MPI_Win_start or MPI_Win_post, and the receives of their signals.
typedef struct {
    bool is_open;
    int count;
    int ranks[PARTNERS_MAX];
} Partners;

typedef struct {
    MPI_Win handle;
    Span memory;
    bool is_allocated; // by the library, which may share it with other ranks
    uint16_t site, access_site, lock_site;
    FenceState fence;
    uint64_t news_at_fence;
    bool locks_all, locks_exclusively;
    int locks;
    bool locked[RECORD_RANKS];
    Partners targets, origins;
} Window;

// ---- windows.c

extern Window windows[WINDOWS_MAX]; // without a handle where free

// NULL if it is not followed.
Window *window_of(MPI_Win handle);
// Its number is that of the window's latest fence.
Operation window_operation(const Window *window, int target);
// As the program frees these bytes.
void windows_check_free(Span block);
void windows_report_leaks(void);

// ---- accesses.c

// Whether the rank's own use of the memory could now be held against the other ranks' accesses.
bool window_is_exposed(const Window *window);
// The exposed one that holds the address, or NULL.
const Window *window_at(uintptr_t address);
void window_log_touch(uintptr_t address, Role role, const Frames *frames);

#pragma GCC visibility pop

#endif
