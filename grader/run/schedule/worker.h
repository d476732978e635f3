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
// One job's part of what the worker handed back. It has no facts if the job is still to be done.
Evidence worker_evidence_of(const Evidence *handed_back, const Booking *booking, size_t index);

#endif
