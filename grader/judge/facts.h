// Ways to read a run's facts, and the parts of a ruling. Private to this folder.
#ifndef JUDGE_FACTS_H
#define JUDGE_FACTS_H

#include "judge/judge.h"

#define NEEDS_REAL_GPU "CUDA on the CPU does not support %s; this needs a real GPU"

const json_t *facts_ranks(const ObservedRun *observed);
// The rank's first event of a kind, or NULL.
const json_t *facts_event(const json_t *rank, const char *kind);
// Whether the rank's last event of a kind has an amount above 0.
bool facts_state(const json_t *rank, const char *kind);
// "rank 2", or "the program" where there are no ranks to speak of.
const char *facts_who(Arena *arena, const ObservedRun *observed, size_t rank);
// " at answer.c:14", or "" when the place is not known.
const char *facts_at(Arena *arena, const json_t *located);
// "rank 2 at answer.c:14"; without ranks, just "answer.c:14".
const char *facts_place(Arena *arena, const ObservedRun *observed, size_t rank, const char *where);
// A text that the grader or the probe made; "" when absent.
const char *facts_text(const json_t *object, const char *key);
// "10 s", "1 GiB" or "256": the limit that was hit.
const char *facts_limit(Arena *arena, const json_t *facts);

// A line for each rank: where it was when the run was stopped.
void describe_whereabouts(Buf *out, Arena *arena, const ObservedRun *observed);
// The failure of the rank that failed first; false if none did.
bool describe_first_failure(Ruling *out, Arena *arena, const ObservedRun *observed);
// Whether a rank ended the whole run with an exit code that the test allows.
bool ended_by_allowed_exit(const ObservedRun *observed);
// A line for each broken rule. Unless the run `finished`, what it has not done is no fault yet.
// Returns what could not be checked because a record is incomplete, or NULL.
const char *describe_broken_rules(Buf *out, Arena *arena, const ObservedRun *observed,
                                  bool finished);
Strings collect_warnings(Arena *arena, const ObservedRun *observed);

typedef struct {
    Strings errors;        // each of a few lines
    Strings warnings;      // each of one line
    Strings remarks;       // the same, but they never count
    const char *suspicion; // the warning that may best explain a failure, or NULL
    const char *hint;      // what is no fault in itself, but may explain one; or NULL
    bool has_unproven;
} MpiFindings;

MpiFindings collect_mpi_findings(Arena *arena, const ObservedRun *observed);
// A line for each call that is part of a deadlock or of a finding between ranks.
void describe_sides(Buf *out, Arena *arena, const ObservedRun *observed, const json_t *finding);

#endif
