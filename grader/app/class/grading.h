// Grades a class from what was collected.
#ifndef APP_CLASS_GRADING_H
#define APP_CLASS_GRADING_H

#include "assess/executor.h"
#include "model/class.h"
#include "reports/changes.h"

typedef struct {
    Executor *executor;
    const bool *chosen;   // by member; NULL for all
    size_t most_attempts; // of each student, newest first; 0 for all that could count
    Changes *preview; // is given each new grade beside the stored one; NULL to store the results
} ClassWork;

// A student with more attempts than `most_attempts` may get a result with `attempts_pending`.
bool class_grade(Plan *plan, const Class *class, const ClassWork *work, const ProgressSink *sink,
                 Error *error);

#endif
