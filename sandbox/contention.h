// Estimates the wall time that a command lost to processes outside its box.
#ifndef SANDBOX_CONTENTION_H
#define SANDBOX_CONTENTION_H

#include "sandbox/process_list.h"

typedef struct {
    int64_t id, ran, waited; // nanoseconds on a core, and in the queue for one
} ThreadTimes;

typedef struct {
    Arena arena;
    VEC(ThreadTimes) threads; // by id
    double moment, idle, lost;
    double others; // the cores' time that went to other processes, since the start
} Contention;

// A stretch of wall time, and the seconds that were spent in it, summed over threads or cores.
typedef struct {
    double seconds, ran, waited, idle;
    int cores;
} Window;

double contention_lost_in(Window window);

Contention contention_start(const Sandbox *box);
// Adds what was lost since the last call.
void contention_update(Contention *contention, const Sandbox *box, ProcessList *list);
void contention_dispose(Contention *contention);

#endif
