// Steps askers until they are done, and so keeps the machine busy. See scheduler.c for the terms.
#ifndef SCHEDULE_QUEUE_H
#define SCHEDULE_QUEUE_H

#include "base/progress.h"
#include "schedule/scheduler.h"

#include <sys/queue.h>

typedef struct Queue Queue;

typedef enum {
    STEP_WAITS, // for evidence that it has asked the queue's scheduler for
    STEP_DONE,
    STEP_FAILED, // with an error, which ends the work of all askers
} StepOutcome;

// The context stays the caller's. What takes much memory is best made in the first step.
typedef struct {
    StepOutcome (*step)(Queue *queue, void *context, size_t index, Error *error);
    void *context;
    size_t index; // tells apart the askers that share a context
    // NULL for first come, first served. Else the lowest goes first; all askers of a queue must
    // have one.
    double (*rank)(const void *context, size_t index);
} Asker;

struct Queue {
    Scheduler scheduler;
    TAILQ_HEAD(QueueEntries, QueueEntry) backlog, active; // oldest first
    size_t active_count;
    Progress progress; // counts askers
};

// As for scheduler_init. The queue must stay where it is.
void queue_init(Queue *queue, Runner *runner, const Workers *workers);
// Kills the jobs that still run, and drops the askers that are not done.
void queue_dispose(Queue *queue);

// At any time, also from within a step.
void queue_add(Queue *queue, Asker asker);

// Takes one turn. If no asker can go on yet, it first waits up to `seconds` for a job to end.
// False if a step or a store failed or the user interrupted; the queue is then of no more use.
bool queue_turn(Queue *queue, double seconds, Error *error);
// Takes turns until all askers are done.
bool queue_drain(Queue *queue, const ProgressSink *sink, Error *error);

#endif
