#include "match/match.h"

#include "base/text.h"
#include "match/agree.h"
#include "match/prepare.h"

static MatchOutcome compare_rows(Buf *message, const Comparison *comparison) {
    Bytes wanted = buf_bytes(&comparison->text[SIDE_EXPECTED]);
    Bytes given = buf_bytes(&comparison->text[SIDE_ACTUAL]);
    for (size_t row = 1;; row++) {
        Bytes want = {0}, got = {0};
        bool wants = next_row(&want, &wanted, comparison), gets = next_row(&got, &given, comparison);
        if (!wants && !gets)
            return MATCH_HOLDS;
        MatchOutcome outcome = wants && gets ? rows_agree(comparison, want, got) : MATCH_DIFFERS;
        if (outcome == MATCH_HOLDS)
            continue;
        buf_format(message, "row %zu: expected \"", row);
        text_escape_line(message, want, 80);
        buf_add_text(message, "\", got \"");
        text_escape_line(message, got, 80);
        buf_add_text(message, "\"\n");
        return comparison->options->any_order ? MATCH_UNDECIDED : outcome;
    }
}

MatchOutcome match_output(Buf *message, MatchKind kind, Bytes expected, Bytes actual,
                          const MatchOptions *options) {
    SCOPED(comparison_dispose) Comparison comparison = comparison_start(kind, options);
    prepare_decode(&comparison, expected, actual);
    MatchOutcome outcome = MATCH_UNDECIDED;
    if (prepare_lines(&comparison, SIDE_EXPECTED) && prepare_lines(&comparison, SIDE_ACTUAL)) {
        if (kind == MATCH_TABLE || kind == MATCH_TEXT)
            return compare_rows(message, &comparison);
        outcome = pattern_find(NULL, comparison.patterns, expected, PATTERN_ANYWHERE,
                               buf_bytes(&comparison.text[SIDE_ACTUAL]));
    }
    if (outcome == MATCH_UNDECIDED) {
        buf_format(message, "%s\n", patterns_trouble(comparison.patterns));
        return outcome;
    }
    if ((outcome == MATCH_HOLDS) == (kind == MATCH_REGEX))
        return MATCH_HOLDS;
    buf_add_text(message, kind == MATCH_REGEX ? "nothing matches /" : "the output matches /");
    text_escape_line(message, expected, 200);
    buf_add_text(message, "/\n");
    return MATCH_DIFFERS;
}
