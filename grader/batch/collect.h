// Fetches hand-ins, and records when each fetch was made and what came of it.
#ifndef BATCH_COLLECT_H
#define BATCH_COLLECT_H

#include "batch/queue.h"
#include "source/fetch.h"
#include "store/records.h"

// With the course's time limit and credentials.
FetchRequest collect_request(const Workshop *workshop, Scope scope, const char *location);

bool collect_class(Workshop *workshop, const char *task, const Class *class,
                   const ProgressSink *sink, Error *error);

#endif
