// PCRE2 patterns, each compiled once, and searched under limits.
#ifndef MATCH_PATTERN_H
#define MATCH_PATTERN_H

#include "match/match.h"

typedef enum { PATTERN_ANYWHERE, PATTERN_WHOLE } PatternReach;

// The patterns of one comparison, which share one allowance of work.
typedef struct Patterns Patterns;

Patterns *patterns_new(bool ignore_case) __attribute__((returns_nonnull));
void patterns_free(Patterns *patterns);

// On failure `offset` is the byte of `source` at fault.
bool pattern_check(size_t *offset, Patterns *patterns, Bytes source, PatternReach reach,
                   Error *error);

// Where a match starts, counted from 0. After bytes that are not UTF-8, `byte` is only near.
typedef struct {
    size_t line, byte;
} Found;

// MATCH_HOLDS when found; `found` may be NULL. A byte that is not UTF-8 stands for the character of
// the same number.
MatchOutcome pattern_find(Found *found, Patterns *patterns, Bytes source, PatternReach reach,
                          Bytes subject);

// Why the first undecided search was so; NULL if there has been none.
const char *patterns_trouble(const Patterns *patterns);

#endif
