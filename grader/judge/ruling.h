// The decision on one build or run.
#ifndef JUDGE_RULING_H
#define JUDGE_RULING_H

#include "model/result.h"

// Its text is safe to show; the first line is a summary.
typedef struct {
    Verdict verdict;
    const char *message;
    double share; // of the run's points
    Strings warnings;
    RankOutputs transcript; // from judge_transcript, if it was asked for
    Provenance provenance;
    RunCount count;
    GpuProfile gpu_profile;
    double seconds;
    bool emulated, shared_gpu;
    bool found;            // the failure is a finding, not a crash or a wrong output
    bool misuse, unproven; // an error in MPI calls; a read that a literal build may show to be one
    bool skipped_by_plan;  // as in a RunResult
} Ruling;

Ruling ruling_passed(void);
Ruling ruling_of(Arena *arena, Verdict verdict, const char *format, ...) PRINTF_LIKE(3, 4);
// The same ruling, owned by another arena.
Ruling ruling_copy(Arena *arena, const Ruling *ruling);

#endif
