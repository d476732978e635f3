// The submissions that are not done, in the order in which they will be served.
#ifndef APP_SITE_QUEUE_H
#define APP_SITE_QUEUE_H

#include "app/site.h"
#include "model/submission.h"

typedef struct {
    Submission submission;
    size_t place; // from 1; 0 once it runs
} Waiting;

typedef VEC(Waiting) WaitingList;

// By number. It is for the web process itself, which tells each visitor only of their own.
bool site_read_queue(WaitingList *out, Visit *visit, Error *error);
// A number that changes whenever another process has written. It holds for one visit only.
bool site_count_writes(int64_t *out, Visit *visit, Error *error);
// NULL if it is done.
const Waiting *waiting_find(const WaitingList *list, int64_t number);

#endif
