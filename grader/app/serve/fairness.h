// Who goes next. docs/server.md states the rules.
#ifndef APP_SERVE_FAIRNESS_H
#define APP_SERVE_FAIRNESS_H

#include "app/serve/ticket.h"

typedef VEC(Ticket *) Tickets;

// When a timed run last went ahead of first results, and when the next one may. Starts as zeros.
typedef struct {
    double began, job_began, next;
} TimedTurn;

// For the queue: the lower, the sooner. The context is the ticket.
double fairness_rank(const void *context, size_t index);
// Before each turn of the queue: marks the slow tickets, and makes room for those who wait.
void fairness_steer(Scheduler *scheduler, const Tickets *tickets, TimedTurn *turn);

#endif
