#include "match/match.h"

#include "base/text.h"
#include "base/units.h"
#include "match/compare.h"
#include "match/excerpt.h"
#include "match/prepare.h"
#include "match/quote.h"

// Rows are named by 32-bit offsets, and decoding may triple a text.
#define LARGEST_SIDE GIB

enum { SHOWN_PATTERN = 200 };

// `printed` is the output as it came.
static void add_no_output(Buf *out, const Comparison *comparison, Bytes printed) {
    buf_add_text(out, "no output");
    if (bytes_trim(printed).size && comparison->options->ignore_lines.count)
        buf_add_text(out, " but for ignored lines");
    else if (printed.size)
        buf_add_text(out, " but for white space");
}

static MatchOutcome compare_rows(Buf *message, const Comparison *comparison, Bytes printed) {
    Bytes row, output = buf_bytes(&comparison->text[SIDE_ACTUAL]);
    size_t wanted = next_row(&row, &output, comparison) ? 0 : count_rows(comparison, SIDE_EXPECTED);
    if (!wanted)
        return comparison->options->any_order ? compare_in_any_order(message, comparison)
                                              : compare_in_order(message, comparison);
    const char *word = row_word(comparison);
    buf_format(message, "%s 1: ", word);
    add_no_output(message, comparison, printed);
    buf_format(message, "; expected %zu %s%s, starting with ", wanted, word, text_plural(wanted));
    add_row(message, comparison, row_at(comparison, SIDE_EXPECTED, 0));
    buf_add_char(message, '\n');
    return MATCH_DIFFERS;
}

static void add_pattern(Buf *out, Bytes pattern) {
    buf_add_char(out, '/');
    text_escape_line(out, pattern, SHOWN_PATTERN);
    buf_add_char(out, '/');
}

static void explain_absent(Buf *out, const Comparison *comparison, Bytes pattern, Bytes printed) {
    bool has_output = comparison->text[SIDE_ACTUAL].size > 0;
    if (!has_output)
        add_no_output(out, comparison, printed);
    buf_add_text(out, has_output ? "nothing in the output matches " : "; expected a match for ");
    add_pattern(out, pattern);
    buf_add_text(out, has_output ? "\ngot:\n" : "\n");
    add_output_start(out, comparison);
}

static void explain_present(Buf *out, const Comparison *comparison, Bytes pattern, Found found) {
    buf_format(out, "line %zu matches ", found.line + 1);
    add_pattern(out, pattern);
    buf_add_text(out, ", which must not appear: ");
    bool exists = found.line < count_rows(comparison, SIDE_ACTUAL);
    Bytes line = exists ? row_at(comparison, SIDE_ACTUAL, found.line) : bytes_of("");
    add_quoted(out, line, found.byte < line.size ? found.byte : line.size);
    buf_add_char(out, '\n');
}

static MatchOutcome search(Buf *message, const Comparison *comparison, Bytes pattern,
                           Bytes printed) {
    Found found = {0};
    MatchOutcome outcome = pattern_find(&found, comparison->patterns, pattern, PATTERN_ANYWHERE,
                                        buf_bytes(&comparison->text[SIDE_ACTUAL]));
    if (outcome == MATCH_UNDECIDED) {
        buf_format(message, "%s\n", patterns_trouble(comparison->patterns));
        return MATCH_UNDECIDED;
    }
    if ((outcome == MATCH_HOLDS) == (comparison->kind == MATCH_REGEX))
        return MATCH_HOLDS;
    if (comparison->kind == MATCH_REGEX)
        explain_absent(message, comparison, pattern, printed);
    else
        explain_present(message, comparison, pattern, found);
    return MATCH_DIFFERS;
}

// Gives what stands in the way of comparing, or NULL.
static const char *prepare(Comparison *comparison, Bytes expected, Bytes actual) {
    if (expected.size > LARGEST_SIDE || actual.size > LARGEST_SIDE)
        return "more than 1 GiB cannot be compared";
    prepare_decode(comparison, expected, actual);
    if (prepare_lines(comparison, SIDE_EXPECTED) && prepare_lines(comparison, SIDE_ACTUAL))
        return NULL;
    return patterns_trouble(comparison->patterns);
}

MatchOutcome match_output(Buf *message, MatchKind kind, Bytes expected, Bytes actual,
                          const MatchOptions *options) {
    SCOPED(comparison_dispose) Comparison comparison = comparison_start(kind, options);
    const char *trouble = prepare(&comparison, expected, actual);
    if (trouble) {
        buf_format(message, "%s\n", trouble);
        return MATCH_UNDECIDED;
    }
    if (kind == MATCH_REGEX || kind == MATCH_NOT_REGEX)
        return search(message, &comparison, expected, actual);
    return compare_rows(message, &comparison, actual);
}

bool match_count(MatchCount *out, Bytes expected, Bytes actual, const MatchOptions *options) {
    SCOPED(comparison_dispose) Comparison comparison = comparison_start(MATCH_TABLE, options);
    if (prepare(&comparison, expected, actual) ||
        !(options->any_order ? count_right_rows : count_right_cells)(out, &comparison))
        return false;
    // Only a heading or the frame is wrong.
    out->all += out->right == out->all;
    return true;
}
