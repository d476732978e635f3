// The calling thread: its work, and whose behalf it is on.
#ifndef INSIDE_COUNT_SELF_H
#define INSIDE_COUNT_SELF_H

#include "count/board.h"
#include "count/sites.h"

// The work between two ticks, at which the thread looks up from counting.
enum { QUANTUM = 4096 };
// What a loop may do that sleeps, and still only wait.
enum { LITTLE_WORK = 2000 };

// What a frame pointer points to, on x86-64 and on aarch64.
typedef struct Frame {
    const struct Frame *outer;
    const void *return_address;
} Frame;

// No register that is used otherwise is likely to hold this, as it may hold 0.
#define NO_FRAME ((const Frame *)0xdeadf4a3e0000001) // NOLINT(performance-no-int-to-ptr)
#define OWN_FRAME ((const Frame *)__builtin_frame_address(0))

// All that runs below this frame, while it stands, runs on the student's behalf.
typedef struct {
    const Frame *frame;
    const void *return_address;
    uint32_t place;
} Anchor;

// Work that any thread of an OpenMP team could have done. It is shared out at the next barrier.
typedef struct {
    uint64_t epoch; // tells one pool from another
    uint64_t work;
    uint64_t serial; // the longest part that only one thread at a time can do
    Votes votes;
} Pool;

// A task, or a chunk of a loop, whose work goes to a pool.
typedef struct {
    Pool *pool;
    uint64_t clock, work;
} Piece;

typedef struct {
    int64_t budget, granted; // the difference is work that is not logged yet
    Anchor anchor;
    // The last frame of code that is not the student's, for the detours.
    struct {
        const Frame *frame;
        const void *return_address;
        uint32_t mask; // all ones if its work counts
    } seen;
    uintptr_t stack_end;
    CountTally *tally;
    Seat *seat;     // NULL in a thread that is not followed
    Piece *piece;   // that it is working on, or NULL
    uint32_t place; // where it was last seen
    int library_depth;

    uint64_t key;
    bool has_turn;
    uint64_t lease_end, phase_start; // in the worker's own work
    uint64_t turns;
    int locks_held;
    uint64_t spin_mark; // its work when it last spun or polled in vain
    bool polls_mpi;     // its last call of MPI was such a poll
    bool has_slept;     // since then
} Self;

extern __thread Self self;

// Whether the program itself calls, from a worker that is followed.
static inline bool self_is_followed(void) {
    return self.seat && !self.library_depth && !self.tally && !board->is_lost;
}

// The careful way to count a block. It is called from that block.
void self_count_block(const CodeSite *site);
// Makes the thread the worker of a seat, or with NULL of none.
void self_sit(Seat *seat);
void self_log_work(void);
// Whether it has done at most this much since it last spun or polled in vain, and logged none of
// it.
bool self_has_only_polled(int64_t most_work);
// That which is not logged yet.
void self_forget_work(void);
CountStamp self_now(void);
void self_resume(CountStamp cause);
// Work that a library does for the function with this frame.
void self_charge(const Frame *frame, uint64_t work);

// The student's line on whose behalf the function with this frame was called, or 0.
uint32_t self_place_of_call(const Frame *frame);
// The same from any depth of code that is not counted. It takes microseconds.
uint32_t self_place_on_stack(void);
// What the function with this frame calls is on behalf of `place`; of nobody if that is 0.
void self_act_for(const Frame *frame, uint32_t place);

// Around a library's own function, in which nothing is followed.
#define IN_LIBRARY(statement)                                                                      \
    do {                                                                                           \
        self.library_depth++;                                                                      \
        statement;                                                                                 \
        self.library_depth--;                                                                      \
    } while (0)

#endif
