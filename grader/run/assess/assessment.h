// The grading of one hand-in. `test`, `verify` and `grade` all go through it.
#ifndef ASSESS_ASSESSMENT_H
#define ASSESS_ASSESSMENT_H

#include "judge/ruling.h"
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
    const char *commit;   // the caller's
    json_t *trail;        // NULL, or an object that becomes the scheduler's trail

    struct RunState *runs;
    VEC(struct Built *) builds;
    bool done;
    Result result; // once it is done; it lives in the arena
} Assessment;

// A stored snapshot, laid out for the compiler. `within` is the folder or file that holds the
// answer, or NULL. False is trouble with the store.
bool splice_stored(Spliced *out, Arena *arena, const Task *task, const char *objects,
                   const Digest *snapshot, const char *within, Error *error);
// The same into an assessment, which trouble with the store settles as our fault.
void assessment_splice(Assessment *assessment, const char *objects, const Digest *snapshot,
                       const char *within);
// For a hand-in that cannot even be spliced.
void assessment_settle(Assessment *assessment, const Ruling *ruling);
// Goes as far as the evidence allows, and starts the jobs that would take it further.
void assessment_advance(Assessment *assessment, Scheduler *scheduler);
// NULL until the run is decided.
const Ruling *assessment_ruling(const Assessment *assessment, size_t run);
// For a hand-in whose runs are made elsewhere: decides one, and ends it when all selected ones are.
void assessment_decide(Assessment *assessment, size_t run, const Ruling *ruling);
void assessment_conclude(Assessment *assessment);
// The selected runs that are decided, as if the task had no others. If nothing could run, it has
// all runs, or with `visible_only` the visible ones. It points into the assessment.
Result assessment_so_far(Arena *arena, const Assessment *assessment, bool visible_only);
void assessment_dispose(Assessment *assessment);

#endif
