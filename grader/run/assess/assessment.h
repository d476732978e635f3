// The grading of one hand-in. `test`, `verify` and `grade` all go through it.
#ifndef ASSESS_ASSESSMENT_H
#define ASSESS_ASSESSMENT_H

#include "judge/verdict.h"
#include "plan/plan.h"
#include "schedule/scheduler.h"

typedef struct {
    Arena arena;
    Plan *plan;
    Scope scope; // of the hand-in's own builds and runs
    Spliced tree;
    bool is_reference;    // its failures are not checked against the reference's
    bool shows_output;    // the result has each rank's
    const bool *selected; // by run; NULL for all. The others are skipped.
    size_t tag;           // the caller's
    json_t *details;      // the caller's; they are added to the result
    json_t *trail;        // NULL, or an object that becomes the scheduler's trail

    struct RunState *runs;
    VEC(struct Built *) builds;
    json_t *result; // NULL until it is done
} Assessment;

// For a hand-in that cannot even be spliced.
void assessment_settle(Assessment *assessment, const Ruling *ruling);
// Goes as far as the evidence allows, and starts the jobs that would take it further.
void assessment_advance(Assessment *assessment, Scheduler *scheduler);
void assessment_dispose(Assessment *assessment);

#endif
