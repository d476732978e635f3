// The queue of a worker on a cluster's node. It has a ticket for each portion that it is given,
// which stands as its sender does at the server, so the same rules of fairness hold there.
#ifndef APP_SERVE_NODE_QUEUE_H
#define APP_SERVE_NODE_QUEUE_H

#include "app/serve/ticket.h"

// At the server: the ticket as the sender of its assessment.
Sender node_queue_sender(Ticket *ticket);
// On the node: works until the server lets it go or falls silent.
bool node_queue_run(const char *folder, Error *error);

#endif
