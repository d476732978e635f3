#include "judge.h"

#define SAME MATCH_HOLDS
#define OTHER MATCH_DIFFERS
#define BYTES(literal) ((Bytes){literal, sizeof(literal) - 1})

static const MatchOptions plain = {0};

static void layout_does_not_count(void **state) {
    (void)state;
    static const Example examples[] = {
        {"|    0\t1\t|\n", "|\t0\t1\t|\n", SAME},
        {"\xEF\xBB\xBF"
         "1 2\r\n3 4",
         "1 2\n3 4\n", SAME},
        {"1 2\r3 4\r", "\xEF\xBB\xBF\n 1 2 \r\n\t\r\n3 4\n\n", SAME},
        {"1\u00A02\n\u00A0\n3\u202F4", "1 2\n3 4", SAME},
        {"1\u00A02 x", "1\u00A02  x", SAME},
        {"Gr\xF6\xDF"
         "e\xA0"
         "1",
         "Größe 1", SAME},
        {"", "\n \n", SAME},
        {"1 2\n3 4", "1 2 3\n4", OTHER},
        {"1 2\n3 4", "3 4\n1 2", OTHER},
        {"1 2", "1 2\n1 2", OTHER},
        {"1 2", "1 2 3", OTHER},
        {"1 2", "", OTHER},
        {"", "1", OTHER},
        {"a", "A", OTHER},
    };
    assert_examples(MATCH_TABLE, plain, examples);
}

static void numbers_compare_exactly(void **state) {
    (void)state;
    static const Example examples[] = {
        {"35 35 35 35 35", "35.0 3.5e1 +035. 350E-1 .035e+003", SAME},
        {"0 0 2.50 0.001 100", "-0.000 0e99 2.5e0 1e-3 1e2", SAME},
        {"123456789012345678901234567890", "1.2345678901234567890123456789e29", SAME},
        {"9223372036854775807", "9223372036854775806", OTHER},
        {"9007199254740993", "9007199254740992.0", OTHER},
        {"0.1", "0.10000000000000000001", OTHER},
        {"0", "1e-999", OTHER},
        {"1e999", "2e999", OTHER},
        {"1e99999999999999999999", "1e99999999999999999998", OTHER},
        {"10", "1.0", OTHER},
        {"1.5", "15", OTHER},
        {"5", "-5", OTHER},
        {"7", "7x", OTHER},
        {"7", "7e", OTHER},
        {"16", "0x10", OTHER},
        {"0", ".", OTHER},
        {"0", "-", OTHER},
        {"nan nan nan inf -inf", "-nan NaN nan(0x8) +Infinity -INF", SAME},
    };
    assert_examples(MATCH_TABLE, plain, examples);
}

static void tolerance_is_absolute_or_relative_and_inclusive(void **state) {
    (void)state;
    static const Example examples[] = {
        {"0 0.3 0.7 1 1000 -1000 1e300", "0.1 0.4 0.8 1.1 1100 -900 1.1e300", SAME},
        {"0.3", "0.400000000001", OTHER},
        {"1000", "1100.00000001", OTHER},
        {"900", "1000", OTHER},
        {"1000", "900", SAME},
        {"x=1", "x=1.0", SAME},
    };
    assert_examples(MATCH_TABLE, (MatchOptions){.tolerance = 0.1}, examples);
    static const Example fine[] = {
        {"1 2.5 0", "1.000001 2.4999975 -1e-6", SAME},
        {"1", "1.0000010001", OTHER},
    };
    assert_examples(MATCH_TABLE, (MatchOptions){.tolerance = 1e-6}, fine);
    static const Example finest[] = {
        {"0", "1e-31", SAME},
        {"100000000000000000000001", "100000000000000000000002", OTHER},
    };
    assert_examples(MATCH_TABLE, (MatchOptions){.tolerance = 1e-30}, finest);
}

static void a_tolerance_reaches_numbers_with_text_around_them(void **state) {
    (void)state;
    static const Example examples[] = {
        {"mean=1.5000000,", "mean=1.5000001,", SAME},
        {"(0.5,-2.0) 3.0ms t1.5 50.0% 3.0.", "(.5001,-2.001) 3ms t1.5001 50.01% 3.0001.", SAME},
        {"e=0, e=1e-07, z=1.0+0.0i", "e=-1e-9, e=2e-07, z=1.0-0.0001i", SAME},
        {"a[7]=2000.0 x=1e999;", "a[7]=2001.5 x=10e998;", SAME},
        {"a=1.0\na=2.0\nb=2.0", "a=1.0001\na=1.9999\nb=2.0001", SAME},
        {"mean=1.5,", "mean=1.51,", OTHER},
        {"mean=1.5,", "Mean=1.5,", OTHER},
        {"mean=1.5,", "mean=1.5", OTHER},
        {"mean=1.5,", "mean=-1.5,", OTHER},
        {"mean=1.5,", "mean=nan,", OTHER},
        {"1.5", "1.5,", OTHER},
        {"1.5,", "1.5", OTHER},
        {"(1.0,2.0)", "(1.0,2.0,3.0)", OTHER},
        {"a[5000]=1.0", "a[5001]=1.0", OTHER},
        {"row5000", "row5001", OTHER},
        {"2024-01-01", "2025-01-01", OTHER},
        {"192.168.0.1", "192.169.0.1", OTHER},
        {"5000e1f", "5001e1f", OTHER},
    };
    MatchOptions options = {.tolerance = 1e-3};
    assert_examples(MATCH_TABLE, options, examples);
    options.any_order = true;
    assert_examples(MATCH_TABLE, options, examples);
    options.ignore_case = true;
    static const Example shuffled[] = {{"A=1.0\na=2.0\nb=2.0", "B=2.001\na=2.001\na=1", SAME}};
    assert_examples(MATCH_TABLE, options, shuffled);
    static const Example exact[] = {{"x=1.5", "x=1.50", OTHER}};
    assert_examples(MATCH_TABLE, plain, exact);
}

static void no_tolerance_reaches_what_is_not_finite(void **state) {
    (void)state;
    static const Example examples[] = {
        {"2.5", "nan", OTHER},     {"2.5", "inf", OTHER},     {"nan", "2.5", OTHER},
        {"inf", "2.5", OTHER},     {"inf", "-inf", OTHER},    {"inf", "nan", OTHER},
        {"1e308", "1e999", OTHER}, {"1e999", "1e308", OTHER}, {"inf", "1e999", OTHER},
        {"1e999", "10e998", SAME}, {"1", "1e99999", OTHER},   {"1", "1e-99999", SAME},
    };
    assert_examples(MATCH_TABLE, (MatchOptions){.tolerance = 1e300}, examples);
}

static void a_pattern_takes_the_whole_cell(void **state) {
    (void)state;
    static const Example examples[] = {
        {"t {{\\d+}} s", "t 12 s", SAME},
        {"{{\\d+}}", "12x", OTHER},
        {"{{\\d+}}", "x12", OTHER},
        {"{{a|ab}}", "ab", SAME},
        {"{{a|b}}", "ab", OTHER},
        {"{{\\d{2}}} {{(a{2}){2}}}", "12 aaaa", SAME},
        {"{{[^ ]+}} {{(?x) a b }}", "q ab", SAME},
        {"{{.*}}", "a b", OTHER},
        {"{{.}} {{.}} {{\\xff}}", "é \xFE \xFF", SAME},
        {"x{{a}} {{b", "x{{a}} {{b", SAME},
        {"1", "{{1}}", OTHER},
        {"{{(}}", "(", MATCH_UNDECIDED},
    };
    assert_examples(MATCH_TABLE, plain, examples);
    static const Example literal[] = {{"{{.*}}", "a", OTHER}, {"{{( }}", "{{(  }}", SAME}};
    assert_examples(MATCH_TABLE, (MatchOptions){.literal = true}, literal);
}

static void another_separator_keeps_empty_cells(void **state) {
    (void)state;
    static const Example commas[] = {
        {"a b, 1,,x\n\n", " a b ,1.0, ,x", SAME},
        {"a,,b", "a,b", OTHER},
        {"a,b", "a,b,", OTHER},
        {"a b", "a  b", OTHER},
        {"0", ",", OTHER},
        {" {{\\d{1,3}}} ,{{a b}},{{}},, {{x?}}", "123,a b,,,", SAME},
    };
    assert_examples(MATCH_TABLE, (MatchOptions){.separator = ","}, commas);
    static const Example tabs[] = {{"\t{{a}}\t\tb", "\ta\t \tb", SAME}, {"\ta", "a", OTHER}};
    assert_examples(MATCH_TABLE, (MatchOptions){.separator = "\t"}, tabs);
    static const Example arrows[] = {{"a-b->1", "a-b -> 1.0", SAME}, {"a->b", "a-b", OTHER}};
    assert_examples(MATCH_TABLE, (MatchOptions){.separator = "->"}, arrows);
}

static void odd_bytes_are_judged_as_bytes(void **state) {
    (void)state;
    assert_int_equal(outcome_of(MATCH_TABLE, BYTES("a\0b \xFF"), BYTES("a\0b  \xFF"), plain), SAME);
    assert_int_equal(outcome_of(MATCH_TABLE, BYTES("a\0b"), BYTES("a\0c"), plain), OTHER);
    assert_int_equal(outcome_of(MATCH_TABLE, BYTES("7"), BYTES("7\0"), plain), OTHER);
    assert_int_equal(outcome_of(MATCH_TABLE, BYTES("é"), BYTES("\xE9"), plain), OTHER);
    assert_int_equal(outcome_of(MATCH_TEXT, BYTES("a\0b\0"), BYTES("a\0b\0"), plain), SAME);
    assert_int_equal(outcome_of(MATCH_TEXT, BYTES("ab"), BYTES("a\0b\0"), plain), OTHER);
    assert_int_equal(outcome_of(MATCH_REGEX, BYTES("^a..b$"),
                                BYTES("\xC3\na\0\xFF"
                                      "b"),
                                plain),
                     SAME);
    Bytes wide = BYTES("\xFF\xFEx\0 \0\xE9\0\r\0\n\0");
    assert_int_equal(outcome_of(MATCH_TABLE, wide, BYTES("x é\n"), plain), SAME);
    assert_int_equal(outcome_of(MATCH_TEXT, (Bytes){0}, (Bytes){0}, plain), SAME);
}

static void text_is_exact_but_for_line_ends(void **state) {
    (void)state;
    static const Example examples[] = {
        {"a\r\n\r\nb\r\n", "a\n\nb", SAME},
        {"\n", "", SAME},
        {"a\n", "a\n\n", OTHER},
        {"a\n\nb", "a\nb", OTHER},
        {"a", "a ", OTHER},
        {"1", "1.0", OTHER},
        {"{{.}}", "a", OTHER},
        {"a b", "a\tb", OTHER},
    };
    assert_examples(MATCH_TEXT, plain, examples);
    static const Example shuffled[] = {{"a\n\nb\n", "b\na\n\n", SAME}, {"a\n1", "1.0\na", OTHER}};
    assert_examples(MATCH_TEXT, ((MatchOptions){.any_order = true, .tolerance = 1}), shuffled);
}

static void regexes_are_found_anywhere(void **state) {
    (void)state;
    static const Example found[] = {
        {"^b$", "a\r\nb\r\nc", SAME}, {"^b$", "a\rb", SAME},       {"^b$", "ab\n", OTHER},
        {"a\\nb", "a\r\nb", SAME},    {"a.b", "a\nb", OTHER},      {"x", "", OTHER},
        {"^é.$", "\xFF\néü", SAME},   {"[", "[", MATCH_UNDECIDED},
    };
    assert_examples(MATCH_REGEX, plain, found);
    static const Example absent[] = {
        {"nan", "1\n2", SAME}, {"nan", "", SAME},           {"nan", "\xFF\n-nan", OTHER},
        {"\\z", "a\n", OTHER}, {"[", "a", MATCH_UNDECIDED},
    };
    assert_examples(MATCH_NOT_REGEX, plain, absent);
}

static void case_can_be_ignored_beyond_ascii(void **state) {
    (void)state;
    static const Example examples[] = {
        {"Été ΟΔΟΣ Ж", "éTÉ οδος ж", SAME}, {"é", "e", OTHER}, {"a", "AB", OTHER}};
    MatchOptions options = {.ignore_case = true};
    assert_examples(MATCH_TABLE, options, examples);
    assert_examples(MATCH_TEXT, options, examples);
    static const Example patterns[] = {{"^é+$", "Éé", SAME}};
    assert_examples(MATCH_REGEX, options, patterns);
    static const Example rows[] = {{"É\n{{ж}}\nb", "B\né\nЖ", SAME},
                                   {"\xC9 \xFF", "\xE9 \xFF", OTHER}};
    options.any_order = true;
    assert_examples(MATCH_TABLE, options, rows);
}

static void ignored_lines_leave_both_sides(void **state) {
    Scratch *scratch = *state;
    MatchOptions options = {0};
    strings_add_each(&scratch->arena, &options.ignore_lines, "^#", "ms$", (char *)NULL);
    static const Example examples[] = {{"# note\n1\n2\n", "1\r\n5 ms\r\n2", SAME},
                                       {"1\n2", "1\n2\n# end", SAME},
                                       {"1", "1 # one", OTHER},
                                       {"1", "# 1", OTHER}};
    assert_examples(MATCH_TABLE, options, examples);
    assert_examples(MATCH_TEXT, options, examples);
    static const Example absent[] = {{"error", "# error\nfine", SAME}};
    assert_examples(MATCH_NOT_REGEX, options, absent);
}

static void ranks_are_grouped_and_keep_their_order(void **state) {
    (void)state;
    static const Example examples[] = {
        {"go\n[0] a\n[0] b\n[2] c\n[10] d\nend", "[10] d\n[0] a\ngo\n[2] c\nend\n[0] b", SAME},
        {"[1]\n[0]\n[1] x", "[0]\n[1]\n[1] x", SAME},
        {"[0] a\n[0] b", "[0] b\n[0] a", OTHER},
        {"[0] a\n[1] b", "[0] b\n[1] a", OTHER},
        {"[x] a\n[y] b", "[y] b\n[x] a", OTHER},
    };
    MatchOptions options = {.group_by_rank = true};
    assert_examples(MATCH_TABLE, options, examples);
    assert_examples(MATCH_TEXT, options, examples);
    static const Example patterns[] = {{"a\\n\\[0\\] b", "[0] a\n[1] c\n[0] b", SAME}};
    assert_examples(MATCH_REGEX, options, patterns);
}

static void any_order_is_not_greedy_and_counts_duplicates(void **state) {
    (void)state;
    static const Example examples[] = {
        {"{{[ab]}}\n{{[ac]}}", "a\nb", SAME},
        {"{{.}} x\na {{.}}\nb y", "b y\nb x\na x", SAME},
        {"0.2 0.2\n0.3 0.4", "0.25 0.3\n0.3 0.1", SAME},
        {"a\na\nb", "b\na\na", SAME},
        {"a\na\nb", "a\nb\nb", OTHER},
        {"a\nb", "b\na\na", OTHER},
        {"a\na\nb", "b\na", OTHER},
        {"a b", "b a", OTHER},
        {"", "a", OTHER},
        {"nan\ninf\n1e999\n-5", "-5.5\n10e998\n-nan\ninf", SAME},
    };
    assert_examples(MATCH_TABLE, ((MatchOptions){.any_order = true, .tolerance = 0.1}), examples);
}

static void assert_invalid_at(Scratch *scratch, MatchKind kind, const char *expected,
                              const MatchOptions *options, MatchPlace wanted) {
    MatchPlace place;
    assert_false(match_validate(&place, kind, bytes_of(expected), options, &scratch->error));
    assert_int_equal(scratch->error.kind, ERROR_INPUT);
    assert_contains(error_text(&scratch->error), "is invalid: ");
    assert_int_equal(place.line, wanted.line);
    assert_int_equal(place.column, wanted.column);
}

static void invalid_patterns_are_found_beforehand(void **state) {
    Scratch *scratch = *state;
    const char *table = "\xEF\xBB\xBF{{a}}\r\n\r\n# é {{a)}}\r\n";
    assert_invalid_at(scratch, MATCH_TABLE, table, &plain, (MatchPlace){3, 8});
    assert_invalid_at(scratch, MATCH_NOT_REGEX, "ab)", &plain, (MatchPlace){1, 3});
    MatchPlace place;
    MatchOptions options = {0};
    assert_true(match_validate(&place, MATCH_TEXT, bytes_of(table), &options, &scratch->error));
    strings_add(&scratch->arena, &options.ignore_lines, "^#");
    assert_true(match_validate(&place, MATCH_TABLE, bytes_of(table), &options, &scratch->error));
    strings_add(&scratch->arena, &options.ignore_lines, "*");
    assert_invalid_at(scratch, MATCH_TEXT, "", &options, (MatchPlace){0, 0});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layout_does_not_count),
        cmocka_unit_test(numbers_compare_exactly),
        cmocka_unit_test(tolerance_is_absolute_or_relative_and_inclusive),
        cmocka_unit_test(a_tolerance_reaches_numbers_with_text_around_them),
        cmocka_unit_test(no_tolerance_reaches_what_is_not_finite),
        cmocka_unit_test(a_pattern_takes_the_whole_cell),
        cmocka_unit_test(another_separator_keeps_empty_cells),
        cmocka_unit_test(odd_bytes_are_judged_as_bytes),
        cmocka_unit_test(text_is_exact_but_for_line_ends),
        cmocka_unit_test(regexes_are_found_anywhere),
        cmocka_unit_test(case_can_be_ignored_beyond_ascii),
        SCRATCH_TEST(ignored_lines_leave_both_sides),
        cmocka_unit_test(ranks_are_grouped_and_keep_their_order),
        cmocka_unit_test(any_order_is_not_greedy_and_counts_duplicates),
        SCRATCH_TEST(invalid_patterns_are_found_beforehand),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
