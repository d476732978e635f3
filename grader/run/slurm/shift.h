// The node's side of a worker that stays; cluster.h has the server's. A SHIFT is the life of one
// runner. The worker begins a new one, and so forgets its evidence, after a suspension, in which
// the clocks ran on, and when it is idle after a fault, which the runner would repeat.
#ifndef SLURM_SHIFT_H
#define SLURM_SHIFT_H

#include "model/submission.h"
#include "slurm/mailbox.h"
#include "slurm/order.h"
#include "slurm/outbox.h"

// Some runs of one hand-in.
typedef struct {
    Arena arena;
    const char *name;
    Order order;
    Assessment assessment;
    json_t *shared;
    size_t reported; // runs
    bool is_slow;    // the server is told
} TakenPortion;

typedef struct {
    Digest key;
    Plan *plan;
} KnownPlan;

typedef struct {
    Arena arena;
    const char *folder;
    Runner runner;
    // Replaces the task's plan by one for a student's own run.
    bool (*plan_own_run)(Plan **plan, const OwnRun *own, const char *name, Error *error);
    VEC(KnownPlan) plans;
    VEC(TakenPortion *) portions;
    json_t *board, *taken; // the last that was read; the names on it that have had a portion
    Pulse server;
    Outbox outbox;
    double next_status;
    bool met_fault, is_over;
    bool is_last; // the worker is to leave
} Shift;

// `shift` brings `plan_own_run`, and must stay where it is.
bool shift_begin(Shift *shift, const char *folder, Error *error);
void shift_dispose(Shift *shift);
// Between two turns of the queue: publishes results, and adds the new portions.
bool shift_look(Shift *shift, Error *error);
// How the portion stands in the server's queue; NULL if it is no longer wanted.
const json_t *shift_standing(const Shift *shift, const TakenPortion *portion);
// After a step: sends what has been decided since the last time.
bool shift_report(Shift *shift, TakenPortion *portion, Error *error);
void shift_drop(Shift *shift, TakenPortion *portion);

#endif
