// How a build or a run ended.
#ifndef MODEL_VERDICT_H
#define MODEL_VERDICT_H

#include <stdbool.h>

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
// False for `skipped` and `internal_error`, which leave the score incomplete.
bool verdict_is_final(Verdict verdict);

#endif
