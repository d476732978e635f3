// What the tests of matching share.
#ifndef TESTS_JUDGE_H
#define TESTS_JUDGE_H

#include "match/match.h"

#include "check.h"

// Also checks the message: none when it holds, else short, valid and safe to show.
MatchOutcome judge(Buf *message, MatchKind kind, Bytes expected, Bytes actual,
                   MatchOptions options);
MatchOutcome outcome_of(MatchKind kind, Bytes expected, Bytes actual, MatchOptions options);

typedef struct {
    const char *expected, *actual;
    MatchOutcome outcome;
} Example;

void check_examples(MatchKind kind, MatchOptions options, const Example *examples, size_t count);
#define assert_examples(kind, options, examples)                                                   \
    check_examples((kind), (options), (examples), COUNT_OF(examples))

// The same numbers on every machine, from 0 to `bound` - 1.
size_t random_below(uint64_t *seed, size_t bound);
// 0 to `count` - 1 in a random order.
size_t *random_order(Arena *arena, uint64_t *seed, size_t count);
void add_repeated(Buf *out, const char *text, size_t times);

#endif
