#include "judge.h"

typedef struct {
    MatchKind kind;
    const char *expected, *actual, *part; // of the message
} Wording;

static void check_wordings(MatchOptions options, const Wording *wordings, size_t count) {
    SCOPED(buf_dispose) Buf message = {0};
    for (const Wording *each = wordings; each < wordings + count; each++) {
        assert_int_equal(
            judge(&message, each->kind, bytes_of(each->expected), bytes_of(each->actual), options),
            MATCH_DIFFERS);
        assert_contains(buf_text(&message), each->part);
    }
}

static void a_cell_is_named_and_shown_among_its_neighbours(void **state) {
    (void)state;
    SCOPED(buf_dispose) Buf message = {0};
    judge(&message, MATCH_TABLE, bytes_of("in:\n| 1 2 |\n\nthe sums:\n| 3 100 |\n| 5 6 |\nend:\n7"),
          bytes_of("in:\n|\t1\t2\t|\nthe sums:\n| 3 99 |\n| 50 6 |\nend:\n8"), (MatchOptions){0});
    assert_string_equal(buf_text(&message),
                        "row 4, cell 3: expected 100, got 99 (2 of 4 cells under \"the sums:\" "
                        "differ, and 1 further on)\n"
                        "expected:\n"
                        "  2  |   1    2  |\n"
                        "  3  the sums:\n"
                        "> 4  |   3  100  |\n"
                        "            ^^^\n"
                        "  5  |   5    6  |\n"
                        "  6  end:\n"
                        "got:\n"
                        "  2  |   1    2  |\n"
                        "  3  the sums:\n"
                        "> 4  |   3   99  |\n"
                        "             ^^\n"
                        "  5  |  50    6  |\n"
                        "  6  end:\n");
}

static void common_mistakes_have_their_own_words(void **state) {
    (void)state;
    static const Wording wordings[] = {
        {MATCH_TABLE, "1\t2\n3", "", "row 1: no output; expected 2 rows, starting with \"1 2\"\n"},
        {MATCH_TABLE, "1", " \n", "no output but for white space"},
        {MATCH_TABLE, "1\n2\n3", "1\n3", "row 2: missing row \"2\" (expected 3 rows, got 2)\n"},
        {MATCH_TABLE, "1\n2", "1", "row 2: the output ends, missing \"2\""},
        {MATCH_TABLE, "1\n2", "a\nb\n1\n2", "row 1: extra row \"a\" (expected 2 rows, got 4)\n"},
        {MATCH_TABLE, "1 2", "1", "cell 2: expected 2, got the end of the row (expected 2 cells"},
        {MATCH_TABLE, "1", "1 x", "cell 2: expected the end of the row, got \"x\""},
        {MATCH_TABLE, "1\n2", "2\n1", "the rows are right, but in the wrong order\n"},
        {MATCH_TABLE, "2.5", "2.6", "off by 0.1; the tolerance of 0.001 allows 0.0025 here\n"},
        {MATCH_TABLE, "{{\\d}}", "x", "expected a match for {{\\d}}, got \"x\"\n"},
        {MATCH_TABLE, "Sum", "sum", "only in upper and lower case"},
        {MATCH_TABLE, "n = 5\n1", "n=5\n2", "this row differs only in white space"},
        {MATCH_TABLE, "a", "\x1B[1m\xFF", "got \"\\x1b[1m\\xff\""},
        {MATCH_TEXT, "\né b", "\né\tb", "line 2, column 2: expected \"é b\", got \"é\\tb\""},
        {MATCH_TEXT, "a", "a\n\n", "the output differs only in white space"},
        {MATCH_REGEX, "^x$", "a\nb", "nothing in the output matches /^x$/\ngot:\n  1  a\n  2  b\n"},
        {MATCH_REGEX, "x", "", "no output; expected a match for /x/\n"},
        {MATCH_NOT_REGEX, "nan", "\n1 nan",
         "line 2 matches /nan/, which must not appear: \"1 nan\""},
    };
    check_wordings((MatchOptions){.tolerance = 1e-3}, wordings, COUNT_OF(wordings));
}

static void any_order_names_the_row_without_a_partner(void **state) {
    (void)state;
    static const Wording wordings[] = {
        {MATCH_TABLE, "a 1\nb 2\nc 3", "c 4\na 1\nb 2.5",
         "expected row 2 has no partner in the output: \"b 2\" (2 of 3 rows have none)\n"
         "the nearest row left over is row 3 of the output, cell 2: expected 2, got 2.5\n"},
        {MATCH_TABLE, "a\na", "a", "\"a\" is expected 2 times and found 1 time"},
        {MATCH_TEXT, "a", "b\na", "line 1: extra line \"b\" (expected 1 line, got 2)\n"},
    };
    check_wordings((MatchOptions){.any_order = true}, wordings, COUNT_OF(wordings));
}

static void wide_rows_and_long_cells_are_cut_around_the_difference(void **state) {
    (void)state;
    static const char *const fillings[][2] = {{"12 ", "  12   ^  12"}, {"é", "éé^éé"}};
    for (size_t i = 0; i < COUNT_OF(fillings); i++) {
        SCOPED(buf_dispose) Buf expected = {0}, actual = {0};
        add_repeated(&expected, fillings[i][0], 20000);
        add_repeated(&actual, fillings[i][0], 10000);
        buf_add_text(&actual, i ? "^" : "^ ");
        add_repeated(&actual, fillings[i][0], 9999);
        Wording wordings[] = {
            {MATCH_TABLE, buf_text(&expected), buf_text(&actual), fillings[i][1]},
            {MATCH_TABLE, buf_text(&expected), buf_text(&actual), "> 1  ..."},
        };
        check_wordings((MatchOptions){0}, wordings, COUNT_OF(wordings));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_is_named_and_shown_among_its_neighbours),
        cmocka_unit_test(common_mistakes_have_their_own_words),
        cmocka_unit_test(any_order_names_the_row_without_a_partner),
        cmocka_unit_test(wide_rows_and_long_cells_are_cut_around_the_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
