// A task's policy as it holds for one student, with staff's decisions.
#ifndef GRADES_TERMS_H
#define GRADES_TERMS_H

#include "course/course.h"
#include "store/decisions.h"

typedef struct {
    Arena *arena;
    Store *store;
    const Course *course;
    const char *task, *student;
    Policy policy;
    Decisions decisions;       // in force, oldest first
    const Decision *extension; // that moved `due`, or NULL
    int64_t due, closes;       // 0 for none
    int64_t choices;           // changes whenever a fix or a hand-in's date does
} Terms;

// `out` brings all up to `policy`.
bool terms_complete(Terms *out, Error *error);
// The last one in force of a kind, or NULL. `item` is for marks.
const Decision *terms_last(const Terms *terms, DecisionKind kind, const char *item);
// One that was given as so many days moves with the task's due time, but never back.
int64_t terms_extended_due(const Policy *policy, const Decision *extension);
// An extension moves the closing time with the due time, and grace is never cut short.
int64_t terms_closing(const Policy *policy, int64_t due);

// The first time after `now` at which anyone's due time, grace, penalty step, late day or closing
// time falls; 0 if there is none.
bool terms_next_moment(int64_t *out, Store *store, const Course *course, const char *task,
                       int64_t now, Error *error);
// When the task closes for the last student; 0 if it never does.
bool terms_last_closing(int64_t *out, Store *store, const Course *course, const char *task,
                        Error *error);

#endif
