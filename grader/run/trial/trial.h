// One hand-in, graded for whoever asks, with nothing recorded.
#ifndef TRIAL_TRIAL_H
#define TRIAL_TRIAL_H

#include "assess/assess_all.h"
#include "model/grade.h"

typedef struct {
    Plan *plan;
    const char *location;
    const char *within;   // the folder or file in it that is the answer, or NULL
    const bool *selected; // by run; NULL for all
    bool shows_output, is_reference;
} Trial;

// Reads the hand-in as it is now, and splices it. The caller disposes of the assessment.
void trial_read(Assessment *out, const Trial *trial);
// Grades what was read, and leaves `read` empty. The grade lives in the arena.
bool trial_grade(Grade *out, Arena *arena, Assessment *read, const ProgressSink *sink,
                 Error *error);
// Both in one.
bool trial_run(Grade *out, Arena *arena, const Trial *trial, const ProgressSink *sink,
               Error *error);

#endif
