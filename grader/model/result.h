// What a task's tests gave for one hand-in. It knows nothing of dates or of staff.
#ifndef MODEL_RESULT_H
#define MODEL_RESULT_H

#include "base/hash.h"
#include "base/vec.h"
#include "model/count.h"
#include "model/gpu_profile.h"
#include "model/verdict.h"

// What finds a run's evidence again, so that a report can show it without running anything.
// A digest that is not known is empty.
typedef struct {
    Digest run;      // the key of the run's evidence
    size_t unmet;    // the first table or text that the output differs from, counted from 1; or 0
    Digest standard; // of that expectation and its bytes, to notice that the task has changed
    Digest origin;   // of those bytes: the reference's evidence, or the generator's artifacts
} Provenance;

enum { RANK_DID_NOT = -1 };

typedef struct {
    int exit, signal;            // or RANK_DID_NOT
    const char *output, *errors; // the start of each, safe to show
} RankOutput;

typedef VEC(RankOutput) RankOutputs;

typedef struct {
    const char *name, *value;
} Param;

typedef VEC(Param) Params;

typedef struct {
    const char *test, *label;
    int ranks, threads, gpus;
    Params params;
    bool hidden, result_only; // as the test was when it ran
    Verdict verdict;
    double earned, max_score; // `earned` is its score only if the verdict is final
    double share;             // that `earned` was rounded from; 0 in a summary
    bool extra;               // its points are outside the result's maximum
    const char *message;
    Strings warnings;
    double seconds;      // negative if it did not run
    RankOutputs by_rank; // empty unless it was asked for
    bool emulated, shared_gpu;
    bool skipped_by_plan; // so its message tells nothing of the input or the program
    bool left_out;        // of a self-test, at its user's wish
    bool withheld;        // all but its verdict has been taken out
    Provenance provenance;
    RunCount count;
    GpuProfile gpu_profile;
} RunResult;

typedef VEC(RunResult) RunResults;

typedef struct {
    const char *task;
    Verdict verdict; // with the message: of the build if it failed, else of the first run that did
    const char *message;
    double earned, max_score;
    bool complete; // every run has a final verdict, so `earned` is the tests' score
    bool ran;      // else every run has the result's verdict
    bool emulated;
    bool ambiguous;        // several files could be the answer
    bool attempts_pending; // it stands in for an attempt that is still to be graded
    bool unsandboxed;
    bool is_starter;    // the answer is the untouched starter
    const char *remark; // which file was taken for the answer, if it has another name; or NULL
    RunResults runs;
} Result;

// To six decimals, so that thirds add up to the whole. It is never -0.
double points_rounded(double points);
// Extra credit that was missed is no failure.
static inline bool run_is_failure(const RunResult *run) {
    return run->verdict != VERDICT_PASSED && verdict_is_final(run->verdict) && !run->extra;
}
// The first run that is a failure or has no final verdict, or NULL.
const RunResult *result_decisive_run(const Result *result);
// The first run that did not pass, extra credit included; or NULL.
const RunResult *result_unpassed_run(const Result *result);
// The first run without a final verdict, or NULL.
const RunResult *result_unjudged_run(const Result *result);
// Why it is not complete.
const char *result_why_unjudged(const Result *result);
// The result as if it were a run, for when nothing ran.
RunResult result_as_run(const Result *result);
// Whether any run failed by the student's doing.
bool result_has_failure(const Result *result);

// Of all its runs' advice, the three pieces that matter most.
SpeedAdvices result_advice(Arena *arena, const Result *result);

// These own nothing of the original.
RankOutputs rank_outputs_copy(Arena *arena, const RankOutputs *outputs);
Result result_copy(Arena *arena, const Result *result);

#endif
