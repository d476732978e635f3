#ifndef JUDGE_VERDICT_H
#define JUDGE_VERDICT_H

#include "base/vec.h"
#include "judge/provenance.h"

typedef enum {
    VERDICT_PASSED,
    VERDICT_WRONG_ANSWER,
    VERDICT_COMPILE_ERROR,
    VERDICT_RUNTIME_ERROR,
    VERDICT_TIMEOUT,
    VERDICT_DEADLOCK,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
    VERDICT_RULE_VIOLATION,
    VERDICT_FLAKY,
    VERDICT_TOO_SLOW,
    VERDICT_MISSING,
    VERDICT_SKIPPED,
    VERDICT_INTERNAL_ERROR,
    VERDICT_COUNT
} Verdict;

// "wrong_answer"
const char *verdict_name(Verdict verdict);
// "wrong answer"
const char *verdict_words(Verdict verdict);
// An unknown name is an internal error, which is never a zero.
Verdict verdict_parse(const char *name);
// False for `skipped` and `internal_error`, which leave the score open.
bool verdict_is_final(Verdict verdict);

// The decision on one build or run. Its text is safe to show; the first line is a summary.
typedef struct {
    Verdict verdict;
    const char *message;
    double share; // of the run's points
    Strings warnings;
    const char *transcript; // from judge_transcript, if it was asked for
    Provenance provenance;
    double seconds;
    bool emulated, shared_gpu;
} Ruling;

Ruling ruling_passed(void);
Ruling ruling_of(Arena *arena, Verdict verdict, const char *format, ...) PRINTF_LIKE(3, 4);
// The same ruling, owned by another arena.
Ruling ruling_copy(Arena *arena, const Ruling *ruling);

#endif
