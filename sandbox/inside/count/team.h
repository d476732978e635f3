// A team of OpenMP threads.
//
// Tasks, and the chunks of a loop with very many, are too small to take turns for. They run
// wherever the library puts them, and their work goes to a pool. At the next barrier the pool is
// shared out as evenly as the pieces' dependencies allow.
#ifndef INSIDE_COUNT_TEAM_H
#define INSIDE_COUNT_TEAM_H

#include "count/turns.h"

typedef struct Team Team;

typedef struct {
    Team *team;
    Seat *seat;
    uint64_t barriers, loops; // that it has left, and that it has finished
    Pool pool;
    CountStamp pool_start; // of its earliest piece; none if the time is UINT64_MAX
    uint64_t pool_end;     // of its latest task
    Piece chunk;
} Member;

struct Team {
    void *reductions; // libgomp looks for these in the first word of the data that it passes on
    void (*function)(void *);
    void *data;
    uint32_t place;
    Seat *master;
    CountStamp start;
    uint64_t key;

    CountGuard guard;
    unsigned size;
    Member *members;
    _Atomic unsigned arrived;
    uint64_t barriers;
    _Atomic bool is_copying;       // a thread is in a single section with copyprivate
    CountStamp release;            // of the last barrier
    uint64_t loop, chunks;         // the latest loop, and how many chunks it has handed out in turn
    _Atomic uint64_t pooled_loops; // the chunks of this loop, counted from 1, go to the pool
};

// NULL outside a team of several threads.
extern __thread Member *member;

static inline bool member_is_followed(void) {
    return member && self_is_followed();
}

// At a barrier: shares out the pool, and brings all members to the same time.
void team_settle(Team *team);

// A piece that starts now, or is made now to start later.
void member_note_piece(void);

#endif
