// What every action is given. An action is one thing that a user does: it takes its options, tells
// the caller what is worth knowing on the way, and gives an outcome. It prints nothing.
#ifndef APP_CALLER_H
#define APP_CALLER_H

#include "base/notices.h"
#include "base/vec.h"

typedef struct {
    Arena *arena;       // owns the outcome
    const char *course; // its folder; NULL for the current one or a parent
    const char *name;   // of who acts; NULL for the account that runs pargrade
    Notices notices;
    double patience;  // seconds that it waits for a busy store; 0 for the usual time
    int interruption; // set to the signal that stopped an action
} Caller;

// How hand-ins are built and run.
typedef struct {
    int jobs; // 0 for one a core
    bool unsandboxed, no_shortcuts;
    bool emulate; // CUDA runs on the CPU even if there is a GPU
} RunOptions;

typedef enum { EXECUTOR_OF_COURSE, EXECUTOR_LOCAL, EXECUTOR_SLURM } ExecutorChoice;

// Who will read a grade.
typedef enum {
    AUDIENCE_STAFF, // but hidden tests are left out, as far as the student may not see them
    AUDIENCE_STAFF_WITH_HIDDEN,
    AUDIENCE_STUDENT,          // internal errors become notices
    AUDIENCE_STUDENT_OVERHEARS // the student reads the notices too, so there are none of those
} Audience;

typedef enum {
    ENDED_WELL,
    ENDED_IN_FAILURE, // a test or a check found one
    ENDED_INCOMPLETE, // something could not be judged, or needs staff
} Ending;

// What an action that goes over all tasks says where there is none.
#define NO_TASK_YET "this course has no task yet; make one with `pargrade new TASK`"

#endif
