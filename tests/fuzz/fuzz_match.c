// A byte of options, what is expected, and a program's output.
#include "input.h"

#include "match/match.h"

void fuzz(Input *input) {
    uint8_t bits = input_byte(input);
    MatchKind kind = bits & 3;
    MatchOptions options = {.tolerance = bits & 4 ? 1e-3 : 0,
                            .any_order = bits & 8,
                            .ignore_case = bits & 16,
                            .group_by_rank = bits & 32,
                            .separator = bits & 128 ? ";" : NULL};
    Bytes expected = input_piece(input), actual = input->rest;
    SCOPED(buf_dispose) Buf message = {0};
    MatchPlace place;
    match_validate(&place, kind, expected, &options, &input->error);
    match_output(&message, kind, expected, actual, &options);
    insist_safe_to_show(buf_text(&message));
    options.literal = true;
    insist(match_output(&message, kind & 1, actual, actual, &options) != MATCH_DIFFERS,
           "output matches itself");
}
