// The counting runtime: its theory of operation, and the memory that all ranks share.
//
// The compiler calls a hook in each basic block, and the table of sites says how much work the
// block is. A worker is a thread of a rank. Its clock is the length of the longest chain of work
// that leads to where it is: work advances it, and what it waits for brings a stamp that may put it
// forward. So the clocks show the time on a machine with a core for each worker, and the last of
// them is the chain.
//
// Who gets a lock, a chunk of a loop or a message is a choice, and is made as it would be on that
// machine. Each worker shows a key, before which it will do nothing more. It has the turn when no
// other has an earlier key, and makes choices only then. Whoever wakes a blocked worker gives it a
// key at once. So no choice depends on how fast a worker really runs.
//
// What cannot be followed ends in board_give_up. The program then runs on, and has no count.
#ifndef INSIDE_COUNT_BOARD_H
#define INSIDE_COUNT_BOARD_H

#include "count/log.h"
#include "count/ranks.h"

enum { WORKERS_MAX = 4096, ADVICE_MAX = 64, KIND_SIZE = 24, SENTENCE_SIZE = 400 };

// What a worker shows to the others. The first seats are those of the ranks' first threads.
typedef struct {
    _Alignas(64) _Atomic uint64_t key;
    _Atomic uint64_t alarm; // somebody sleeps until the key is at least this; 0 if nobody does
    _Atomic uint32_t bell;  // on which they sleep
    _Atomic uint32_t next;  // the rank's next seat, or 0
    _Atomic uint32_t wakes; // in a rank's first seat: how often one of its keys was lowered
    _Atomic int32_t process, task;
    _Atomic bool listens;    // for another rank's letter
    _Atomic bool is_loose;   // makes no choices, so its rank's threads need not wait for it
    _Atomic bool is_inside;  // a call of MPI
    _Atomic bool waits;      // for its turn
    _Atomic bool spins;      // on a variable
    _Atomic bool is_excused; // the others have gone on without it
    bool is_taken;
    uint32_t rank, thread;
} Seat;

typedef struct {
    char kind[KIND_SIZE], text[SENTENCE_SIZE];
    uint32_t place, weight;
    uint64_t cost; // instead of a weight: time that the clocks leave out, and that could be saved
} Advice;

// All zero at the start.
typedef struct {
    CountGuard guard;
    _Atomic uint32_t threads, ended_ranks, wakes;
    _Atomic bool is_lost, reached_foot, uses_gpu, uses_openmp;
    char problem[SENTENCE_SIZE];
    _Atomic uint64_t sent, gpu_work, gpu_useful, gpu_copying;
    _Atomic uint64_t last_turn; // the latest key at which a choice was made
    _Atomic uint64_t lateness;  // the most by which an excused worker was behind that
    uint32_t advice_count;
    Advice advice[ADVICE_MAX];
    Seat seats[WORKERS_MAX];
    Log logs[WORKERS_MAX];
} Board;

// NULL in a process that is no rank.
extern Board *board;
extern uint32_t own_rank, rank_count;

// Takes the rank's first seat. False if another process has it.
bool board_open(void);
void board_give_up(const char *why);
bool board_is_followed(void);
uint32_t board_seat_count(void);
// The seat after this one in the same rank, or NULL.
Seat *board_next_seat(const Seat *seat);
// A seat in this rank for a thread that starts at `start`, or NULL.
Seat *board_take_seat(CountStamp start, uint64_t key);
void board_advise(const Advice *advice);

static inline uint32_t seat_number(const Seat *seat) {
    return (uint32_t)(seat - board->seats);
}

static inline Log *log_of(const Seat *seat) {
    return &board->logs[seat_number(seat)];
}

void raise_to(_Atomic uint64_t *value, uint64_t least);

#endif
