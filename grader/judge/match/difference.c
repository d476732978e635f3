#include "match/difference.h"

#include "base/text.h"
#include "match/agree.h"
#include "match/number.h"
#include "match/quote.h"

#include <ctype.h>
#include <math.h>

enum { VALUE_ROOM = 60 };

static void add_cell(Buf *out, const Comparison *comparison, Cell cell, size_t focus) {
    Number number;
    if (cell.is_pattern) {
        buf_add_text(out, "a match for ");
        add_clipped(out, cell.text, 0, VALUE_ROOM);
    } else if (comparison->kind == MATCH_TABLE && number_parse(&number, cell.text)) {
        add_clipped(out, cell.text, focus, VALUE_ROOM);
    } else {
        add_quoted(out, cell.text, focus);
    }
}

static void add_side(Buf *out, const Comparison *comparison, const Spot *spot, Side side,
                     Bytes row) {
    Cell cell;
    if (cell_at(&cell, comparison, side, row, spot->cell))
        add_cell(out, comparison, cell, spot->byte[side]);
    else
        buf_add_text(out, "the end of the row");
}

void add_difference(Buf *out, const Comparison *comparison, const Spot *spot, Bytes expected,
                    Bytes actual) {
    if (comparison->kind == MATCH_TABLE)
        buf_format(out, "cell %zu: expected ", spot->cell + 1);
    else
        buf_format(out, "column %zu: expected ",
                   count_characters(bytes_slice(actual, 0, spot->byte[SIDE_ACTUAL])) + 1);
    add_side(out, comparison, spot, SIDE_EXPECTED, expected);
    buf_add_text(out, ", got ");
    add_side(out, comparison, spot, SIDE_ACTUAL, actual);
}

void add_counts(Buf *out, const char *what, size_t expected, size_t actual) {
    buf_format(out, " (expected %zu %s%s, got %zu)", expected, what, text_plural(expected), actual);
}

static Bytes after_space(Bytes text) {
    while (text.size &&
           (isspace((unsigned char)text.data[0]) || bytes_start_with(text, "\xC2\xA0")))
        text = bytes_slice(text, text.data[0] == '\xC2' ? 2 : 1, text.size);
    return text;
}

static bool equal_but_for_space(Bytes left, Bytes right) {
    for (;;) {
        left = after_space(left);
        right = after_space(right);
        if (!left.size || !right.size || left.data[0] != right.data[0])
            return !left.size && !right.size;
        left = bytes_slice(left, 1, left.size);
        right = bytes_slice(right, 1, right.size);
    }
}

static bool equal_but_for_case(Bytes left, Bytes right) {
    size_t at = 0;
    while (at < left.size && at < right.size &&
           tolower((unsigned char)left.data[at]) == tolower((unsigned char)right.data[at]))
        at++;
    return at == left.size && at == right.size;
}

static void add_distance(Buf *out, const Comparison *comparison, Bytes expected, Bytes actual) {
    double tolerance = comparison->options->tolerance;
    long double want, got;
    if (!values_that_differ(&want, &got, comparison, expected, actual))
        return;
    long double off = fabsl(got - want);
    if (tolerance > 0 && off > number_allowance(want, tolerance))
        buf_format(out, "off by %.6Lg; the tolerance of %g allows %.6Lg here\n", off, tolerance,
                   number_allowance(want, tolerance));
    else if (tolerance <= 0 && off > 0 && off < 1)
        buf_format(out, "off by %.3Lg; there is no tolerance\n", off);
}

void add_hints(Buf *out, const Comparison *comparison, const Spot *spot, Bytes expected,
               Bytes actual) {
    Cell want, got;
    if (equal_but_for_space(buf_bytes(&comparison->text[SIDE_EXPECTED]),
                            buf_bytes(&comparison->text[SIDE_ACTUAL])))
        buf_add_text(out, "the output differs only in white space\n");
    else if (equal_but_for_space(expected, actual))
        buf_format(out, "this %s differs only in white space\n", row_word(comparison));
    else if (!spot->has_cell || !cell_at(&want, comparison, SIDE_EXPECTED, expected, spot->cell) ||
             !cell_at(&got, comparison, SIDE_ACTUAL, actual, spot->cell) || want.is_pattern)
        return;
    else if (want.text.size && equal_but_for_case(want.text, got.text))
        buf_add_text(out, "these differ only in upper and lower case\n");
    else if (comparison->kind == MATCH_TABLE)
        add_distance(out, comparison, want.text, got.text);
}
