// Who goes next. docs/server.md states the rules.
#ifndef APP_SERVE_FAIRNESS_H
#define APP_SERVE_FAIRNESS_H

#include "app/serve/ticket.h"

typedef VEC(Ticket *) Tickets;

// For the queue: the lower, the sooner. The context is the ticket.
double fairness_rank(const void *context, size_t index);
// Between two turns: marks the slow tickets, and makes room for those who wait for a first result.
void fairness_steer(Scheduler *scheduler, const Tickets *tickets);

#endif
