// One thing that happened to a student's work.
#ifndef MODEL_EVENT_H
#define MODEL_EVENT_H

#include "model/decision.h"
#include "model/fetch.h"
#include "model/graded_work.h"

typedef enum { EVENT_FETCH, EVENT_PICK, EVENT_RESULT, EVENT_DECISION } EventKind;

typedef struct {
    EventKind kind;
    int64_t time;
    const char *user;       // who picked or graded
    const char *reason;     // for that, or NULL
    const char *picked;     // NULL if the pick was taken back
    const GradedWork *work; // NULL if it cannot be read
    const Decision *decision;
    FetchRecord fetch;
    size_t repeats;    // further fetches in a row that found the same
    int64_t last_time; // of those, and of polls
} Event;

typedef VEC(Event) History;

#endif
