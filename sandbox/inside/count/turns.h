// Turns among the threads of a rank.
#ifndef INSIDE_COUNT_TURNS_H
#define INSIDE_COUNT_TURNS_H

#include "count/self.h"

void seat_show(Seat *seat, uint64_t key);
// Gives a key to a worker that has none, or a later one.
void seat_wake(Seat *seat, uint64_t key);
void seat_set_loose(Seat *seat, bool is_loose);
void seat_vacate(Seat *seat);

// The worker's own key, brought up to its clock.
uint64_t turn_key(void);
// Shows that key, and lets go of the turn.
void turn_pass(void);
// Shows KEY_BLOCKED or KEY_AWAY, until turn_return.
void turn_leave(uint64_t key);
void turn_return(CountStamp cause, uint64_t key);

// Waits for the turn. To spare the switches between threads, a worker then keeps it for a lease:
// a small share of its work since it last waited for anything.
void turn_take(void);
// Without the lease, within which one thread could take all the pieces of a short loop.
void turn_take_anew(void);
uint64_t turn_lease(void);
// At each tick.
void turn_keep_pace(void);

// Before and after a step of what may be a busy wait. It is one if the thread has done no more than
// `most_work` since the last. Time has then passed without work.
bool turn_spin(int64_t most_work);
void turn_note_spin(void);

// Whether any thread of the rank can go on by itself.
bool turn_rank_is_running(void);
void turn_note_choice(uint64_t key);
// To be told now and then whom the thread waits for. One that sleeps or is stuck is excused.
void turn_watch(Seat *earliest);

#endif
