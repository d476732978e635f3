// Whether one of a task's own hand-ins fared as it declares.
#ifndef JUDGE_VARIANT_H
#define JUDGE_VARIANT_H

#include "course/task.h"

typedef enum {
    OUTCOME_HELD,
    OUTCOME_FAILED,
    OUTCOME_SKIPPED, // a run that would have told was skipped
    OUTCOME_ERROR,   // such a run had an internal error
    OUTCOME_COUNT
} VariantOutcome;

typedef struct {
    VariantOutcome outcome;
    const char *text;
} VariantCheck;

VariantCheck judge_variant(Arena *arena, const Variant *variant, const Result *result);

#endif
