// What a worker does with the jobs that it was started for. Private to this folder.
#ifndef SCHEDULE_WORKER_H
#define SCHEDULE_WORKER_H

#include "schedule/scheduler.h"

typedef struct {
    Runner *runner;
    const Job *jobs; // one for each of the booking's keys
    const Booking *booking;
    size_t serial;
} Assignment;

// The Work for an assignment.
bool worker_perform(Evidence *out, const void *assignment, Error *error);

typedef struct {
    const char *facts; // sealed
    Bytes data;
    bool is_reusable; // by later calls
} JobOutcome;

// One job's part of what a worker handed back. False if the job is still to be done.
bool worker_outcome_of(JobOutcome *out, Arena *arena, const Evidence *handed_back, size_t index);

#endif
