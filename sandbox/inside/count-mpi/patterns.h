// Advice on the student's messages: many tiny ones, and collectives that are made by hand.
#ifndef INSIDE_COUNT_MPI_PATTERNS_H
#define INSIDE_COUNT_MPI_PATTERNS_H

#include "count-mpi/operations.h"

#pragma GCC visibility push(hidden)

void patterns_note_send(const Call *call, const Comm *comm, const Transfer *send, uint64_t bytes);
void patterns_note_receive(const Call *call, const Comm *comm, const Transfer *receive);
// `buffer` is NULL for one that could not take more elements at once.
void patterns_note_collective(const Call *call, const void *buffer, uint64_t bytes);
// What the rank sends from here on may depend on what it has been sent.
void patterns_note_wait(void);
void patterns_advise(void);

#pragma GCC visibility pop

#endif
