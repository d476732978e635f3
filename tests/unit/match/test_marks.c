#include "match/marks.h"

#include "check.h"

// Rows end in |, a gap is ~, a row that is lacking is _, and what differs is in brackets.
static void add_side(Buf *out, const MarkedSide *side) {
    VEC_EACH (row, &side->rows) {
        buf_format(out, "%s%s", row->follows_gap ? "~" : "", row->number ? "" : "_");
        VEC_EACH (cell, &row->cells)
            buf_format(out, "%s%s%s", cell->differs ? "[" : "", cell->text.data,
                       cell->differs ? "]" : "");
        buf_add_char(out, '|');
    }
}

static const char *marks_of(Scratch *scratch, const char *expected, const char *actual,
                            MatchOptions options) {
    Marks marks;
    Buf text = {0};
    assert_true(match_marks(&marks, &scratch->arena, MATCH_TABLE, bytes_of(expected),
                            bytes_of(actual), &options));
    add_side(&text, &marks.expected);
    buf_add_char(&text, ' ');
    add_side(&text, &marks.actual);
    return buf_finish(&text, &scratch->arena);
}

static void marks_what_the_verdict_counts(void **state) {
    assert_string_equal(
        marks_of(*state, "1 2 {{x+}}\n4 5", "1.01 3 xx\n\n4 5 6", (MatchOptions){.tolerance = 0.1}),
        "1[2]{{x+}}|45| 1.01[3]xx|45[6]|");
    assert_string_equal(
        marks_of(*state, "a=1.0, b=2.0", "a=1.01, b=3.0", (MatchOptions){.tolerance = 0.1}),
        "a=1.0,[b=2.0]| a=1.01,[b=3.0]|");
    assert_string_equal(marks_of(*state, "1\n2", "", (MatchOptions){0}), "[1]|[2]| _|_|");
}

static void a_stray_row_marks_only_itself(void **state) {
    assert_string_equal(marks_of(*state, "1\n2\n3", "1\nx\ny\n2\n3", (MatchOptions){0}),
                        "1|_|_|2|3| 1|[x]|[y]|2|3|");
    assert_string_equal(marks_of(*state, "1\n2\n3", "2\n3", (MatchOptions){0}), "[1]|2|3| _|2|3|");
}

static void any_order_marks_rows_without_a_partner(void **state) {
    assert_string_equal(marks_of(*state, "1\n2\n3", "3\n9\n1", (MatchOptions){.any_order = true}),
                        "1|[2]|3| 3|[9]|1|");
}

static const char *counting(Scratch *scratch, const char *separator, int wrong) {
    Buf text = {0};
    for (int i = 1; i <= 100; i++)
        buf_format(&text, "%d%s", i == wrong ? 0 : i, separator);
    return buf_finish(&text, &scratch->arena);
}

static void long_and_wide_tables_are_shown_around_the_difference(void **state) {
    assert_string_equal(
        marks_of(*state, counting(*state, "\n", 0), counting(*state, "\n", 70), (MatchOptions){0}),
        "~68|69|[70]|71|72| ~68|69|[0]|71|72|");
    assert_string_equal(
        marks_of(*state, counting(*state, " ", 0), counting(*state, " ", 99), (MatchOptions){0}),
        "95969798[99]100| 95969798[0]100|");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(marks_what_the_verdict_counts), SCRATCH_TEST(a_stray_row_marks_only_itself),
        SCRATCH_TEST(any_order_marks_rows_without_a_partner),
        SCRATCH_TEST(long_and_wide_tables_are_shown_around_the_difference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
