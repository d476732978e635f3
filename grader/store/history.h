// What happened to one student's work, for reading.
#ifndef STORE_HISTORY_H
#define STORE_HISTORY_H

#include "store/decisions.h"
#include "store/records.h"

typedef enum { EVENT_FETCH, EVENT_PICK, EVENT_RESULT, EVENT_DECISION } EventKind;

typedef struct {
    EventKind kind;
    int64_t time;
    const char *user; // who picked or graded
    const char *text; // the path picked (NULL: taken back), or the result as JSON
    const Decision *decision;
    FetchRecord fetch;
    size_t repeats;    // further fetches in a row that found the same
    int64_t last_time; // of those, and of polls
} Event;

typedef VEC(Event) History;

// Oldest first.
bool history_of(History *out, Arena *arena, Store *store, const char *task, const char *student,
                Error *error);

// When the task's last `grade` began, and who ran it.
bool history_last_pass(int64_t *time, const char **user, Arena *arena, Store *store,
                       const char *task, Error *error);

#endif
