// Fetches hand-ins, and records when each fetch was made and what came of it.
#ifndef COLLECT_COLLECT_H
#define COLLECT_COLLECT_H

#include "base/progress.h"
#include "schedule/runner.h"
#include "source/fetch.h"
#include "store/records.h"

#define NO_REPOSITORY "the roster names no repository"

// With the course's time limit and credentials.
FetchRequest collect_request(const Runner *runner, Scope scope, const char *location);
FetchRequest collect_request_of(const Course *course, const Store *store, const char *scratch,
                                const char *location);
// The host that has more than half of the class's remote repositories, or NULL. Students may have
// filled in the roster, so no other is trusted with the token unasked.
const char *collect_usual_host(Arena *arena, const Class *class);
bool collect_is_on_host(const char *location, const char *host_or_null);
// It points into `fetch`, and lacks the location and the pass.
FetchRecord collect_record(const Fetch *fetch, int64_t time);
// The last record from there that has a snapshot, or NULL.
const FetchRecord *collect_last_snapshot(const FetchRecords *history, const char *location);

bool collect_class(Runner *runner, const char *task, const Class *class, const ProgressSink *sink,
                   Error *error);

#endif
