#include "judge.h"

#include "base/text.h"

enum { LONGEST_MESSAGE = 6000 };

MatchOutcome judge(Buf *message, MatchKind kind, Bytes expected, Bytes actual,
                   MatchOptions options) {
    buf_resize(message, 0);
    MatchOutcome outcome = match_output(message, kind, expected, actual, &options);
    assert_int_equal(outcome == MATCH_HOLDS, message->size == 0);
    assert_in_range(message->size, 0, LONGEST_MESSAGE);
    SCOPED(buf_dispose) Buf escaped = {0};
    text_escape(&escaped, buf_bytes(message), SIZE_MAX);
    assert_string_equal(buf_text(&escaped), buf_text(message));
    return outcome;
}

MatchOutcome outcome_of(MatchKind kind, Bytes expected, Bytes actual, MatchOptions options) {
    SCOPED(buf_dispose) Buf message = {0};
    return judge(&message, kind, expected, actual, options);
}

void check_examples(MatchKind kind, MatchOptions options, const Example *examples, size_t count) {
    for (const Example *example = examples; example < examples + count; example++) {
        MatchOutcome outcome =
            outcome_of(kind, bytes_of(example->expected), bytes_of(example->actual), options);
        if (outcome != example->outcome)
            print_error("expected:\n%s\nactual:\n%s\n", example->expected, example->actual);
        assert_int_equal(outcome, example->outcome);
    }
}

size_t random_below(uint64_t *seed, size_t bound) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((*seed >> 32) * bound >> 32);
}

size_t *random_order(Arena *arena, uint64_t *seed, size_t count) {
    size_t *order = arena_alloc(arena, count * sizeof *order);
    for (size_t i = 0; i < count; i++) {
        size_t other = random_below(seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

void add_repeated(Buf *out, const char *text, size_t times) {
    while (times--)
        buf_add_text(out, text);
}
