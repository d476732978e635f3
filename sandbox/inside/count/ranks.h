// What count-mpi, which is compiled on the user's machine, needs from the runtime. count/board.h
// explains the words.
#ifndef INSIDE_COUNT_RANKS_H
#define INSIDE_COUNT_RANKS_H

#include "count/count.h"

#include <setjmp.h>
#include <stdatomic.h>
#include <stddef.h>

// The keys of a worker that only a counted event can wake, and of one that may come back by itself.
#define KEY_BLOCKED UINT64_MAX
#define KEY_AWAY (UINT64_MAX - 1)

static inline uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline CountStamp later(CountStamp a, CountStamp b) {
    return a.time > b.time || (a.time == b.time && a.worker <= b.worker) ? a : b;
}

// A lock for short stretches, also between processes. Who waits for it is never seen to sleep.
typedef _Atomic bool CountGuard;

typedef struct {
    const void *place; // from which the student's code made the call; else NULL
    bool is_idle;      // it polls again, and has done next to nothing since it last failed
} CountCall;

#pragma GCC visibility push(default)

void pargrade_count_lock(CountGuard *guard);
void pargrade_count_unlock(CountGuard *guard);
// Zeroed memory that all ranks get under this name. NULL in a process that is no rank.
void *pargrade_count_share(const char *name, size_t size);
void pargrade_count_give_up(const char *why);
bool pargrade_count_is_followed(void);

// Around each call of MPI. `frame` is that of the function which the program called. One that
// polls gives the program's registers too. False, and no need to leave, if it is not to be
// followed.
bool pargrade_count_enter(CountCall *out, const void *frame, const jmp_buf *registers);
void pargrade_count_leave(bool polled_in_vain);

// A key for something that the worker does now, later than all that it has had.
uint64_t pargrade_count_next_key(void);
// How far a poll may see.
uint64_t pargrade_count_horizon(void);
// The worker does nothing more before this key.
void pargrade_count_reach(uint64_t key);
// Shows the key at which the worker may go on, unless pargrade_count_ring brings an earlier one.
void pargrade_count_listen(uint64_t key);
void pargrade_count_ring(int rank, uint64_t key);
// The worker sends nothing more. Mail does not wake it.
void pargrade_count_retire(void);
// Nobody gets the turn until the worker next listens, or leaves its call.
void pargrade_count_hold_back(void);
// Whether all other workers of all ranks have reached `key`. To be asked again until they have.
bool pargrade_count_has_turn(uint64_t key);

// Advice about a cost that the clocks leave out, in units of work.
void pargrade_count_advise_cost(const char *kind, const char *text, uint64_t cost,
                                const void *place);

#pragma GCC visibility pop

#endif
