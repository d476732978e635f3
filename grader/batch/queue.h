// Keeps the machine busy with hand-ins until all are graded.
#ifndef BATCH_QUEUE_H
#define BATCH_QUEUE_H

#include "batch/assessment.h"

typedef struct {
    size_t done, total;
    size_t jobs; // that had to be started; the rest was on record
} Progress;

typedef struct {
    size_t count;
    // Fills in hand-in number `assessment->tag`. False, here or in `finish`, ends the work.
    bool (*prepare)(Assessment *assessment, void *context, Error *error);
    bool (*finish)(const Assessment *assessment, void *context, Error *error);
    void *context;
} Intake;

// Called several times a second, and once at the end. May be NULL.
typedef struct {
    void (*show)(const Progress *progress, void *context);
    void *context;
} ProgressSink;

// False if a store failed or the user interrupted; what was done until then is kept.
bool queue_work_off(Workshop *workshop, const Intake *intake, const ProgressSink *sink,
                    Error *error);
// The error for a workshop whose `interruption` is set.
bool fail_interrupted(Error *error);

#endif
