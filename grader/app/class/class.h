// Grades a class from what was collected, and reads its results back.
#ifndef CLASS_CLASS_H
#define CLASS_CLASS_H

#include "assess/executor.h"
#include "store/records.h"

// Is shown each new result beside the stored one, which stays.
typedef struct {
    void (*compare)(size_t member, const json_t *before, const json_t *after, void *context);
    void *context;
} Preview;

typedef struct {
    Executor *executor;     // NULL for this machine
    const bool *chosen;     // by member; NULL for all
    size_t most_attempts;   // of each student, newest first; 0 for all that could count
    const Preview *preview; // NULL to store the results
} ClassWork;

// A student with more attempts than `most_attempts` gets an open score with "attempts_pending".
bool class_grade(Plan *plan, const Class *class, const ClassWork *work, const ProgressSink *sink,
                 Error *error);

// The student's grade: the stored result under the policy of the last `grade`, with staff's
// decisions. A student whom no `grade` has reached gets an internal error. One whose result another
// `grade` might change, for a new pick, fix or push, is marked "outdated".
bool class_result(json_t **out, Store *store, const Task *task, const Class *class,
                  const Member *member, Error *error);

#endif
