// Matches this rank's letters with its receives. All of it needs the guard.
#ifndef INSIDE_COUNT_MPI_MATCHING_H
#define INSIDE_COUNT_MPI_MATCHING_H

#include "count-mpi/operations.h"

#pragma GCC visibility push(hidden)

extern CountGuard matching_guard;

// False if there was no new mail.
bool matching_fetch(void);
// Sets `is_deferred`.
void matching_post(Operation *receive);
void matching_withdraw(Operation *receive);
// Whether a deferred receive could take a message that this one wants.
bool matching_is_in_doubt(const Operation *receive);
// The earliest letter that fits, or NULL.
const Letter *matching_find(const Operation *receive);
// Takes the first letter that fits.
void matching_take(Operation *receive);

// The key of the earliest letter that a deferred receive could take, or KEY_BLOCKED.
uint64_t matching_next_choice(void);
// Gives that letter to its receive.
void matching_choose(void);
// Once the count is given up, MPI is left to choose.
void matching_release_all(void);

int transfer_receive(Operation *receive, int source, int tag);

#pragma GCC visibility pop

#endif
