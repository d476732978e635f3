// What a process needs that polls for days beside other users of the database.
#ifndef STORE_POLLING_H
#define STORE_POLLING_H

#include "store/records.h"

// Adds the record, unless the student's last look says the same: then only its `last_time` moves.
// One with an earlier date is always added, as a `grade` can overtake a sweep.
bool polling_note(bool *added, Store *store, const char *task, const char *student,
                  const FetchRecord *fetch, Error *error);
// The number of the student's last fetch that is not a preview's; 0 if there is none.
bool polling_last_fetch(int64_t *out, Store *store, const char *task, const char *student,
                        Error *error);
bool polling_last_pass(int64_t *out, Store *store, const char *task, Error *error);

typedef struct {
    const char *student, *snapshot;
    int64_t time;
} Arrived;

typedef VEC(Arrived) ArrivedList;

// What each student's repository last held, by the fetches after the number `*after`, which moves
// past them. If that is 0, by those that are not graded.
bool polling_arrived(ArrivedList *out, int64_t *after, Arena *arena, Store *store, const char *task,
                     Error *error);

// With the picks.
bool polling_count_decisions(int64_t *out, Store *store, const char *task, Error *error);

// A watch is unfinished from its start until it reaches its end, however it is stopped.
bool polling_set_finished(Store *store, const char *task, bool finished, Error *error);
bool polling_is_watched(int64_t *unfinished, Store *store, const char *task, Error *error);

// A number that changes whenever another process has written to the database.
bool polling_foreign_writes(int64_t *out, Store *store, Error *error);

#endif
