// Large inputs. A search that grew with the square of the rows would run into the limit on work
// and be undecided, so these need no clock.
#include "judge.h"

#include "base/units.h"

enum { ROWS = 100000 };

// `printed` is true for the output's form of the row.
typedef void AddRow(Buf *out, size_t row, bool printed);

static double scatter(size_t row, uint64_t salt) {
    uint64_t seed = (row + salt) * (row * 0x9E3779B97F4A7C15U >> 20 | 1);
    return (double)random_below(&seed, 1000000000) / 1e9;
}

static void add_exact(Buf *out, size_t row, bool printed) {
    buf_format(out, printed ? "item %zu.0\n" : "item %zu\n", row / 2);
}

static void add_grid_point(Buf *out, size_t row, bool printed) {
    buf_format(out, "%.6f %zu %zu\n", (double)(row % 47) + printed * scatter(row, 1) * 1e-4,
               row / 47 % 47, row / 47 / 47);
}

// Each row has hundreds of possible partners, and only one way leaves none over.
static void add_shifted_crowd(Buf *out, size_t row, bool printed) {
    buf_format(out, "%zu %zue-6\n", row % 2, row + (printed ? 1000 : 0));
}

static void add_plane_point(Buf *out, size_t row, bool printed) {
    double noise = printed * 1e-5;
    buf_format(out, "%.7f %.7f\n", scatter(row, 1) / 5 + noise * scatter(row, 2),
               scatter(row, 3) / 5 - noise * scatter(row, 4));
}

static void add_timed(Buf *out, size_t row, bool printed) {
    buf_format(out, "%s %zu\n", printed ? "12ms" : "{{\\d+ms}}", row);
}

static void add_nested_patterns(Buf *out, size_t row, bool printed) {
    if (printed)
        buf_format(out, "%c%zu\n", row < ROWS / 2 ? 'b' : 'a', row);
    else
        buf_add_text(out, row < ROWS / 2 ? "{{[ab].*}}\n" : "{{a.*}}\n");
}

static MatchOutcome shuffled(Buf *message, AddRow *add, size_t rows, double tolerance,
                             const char *first_row) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf expected = {0}, actual = {0};
    uint64_t seed = 4;
    const size_t *order = random_order(&arena, &seed, rows);
    for (size_t row = 0; row < rows; row++) {
        add(&expected, row, false);
        if (row || !first_row)
            add(&actual, order[row], true);
        else
            buf_add_text(&actual, first_row);
    }
    return judge(message, MATCH_TABLE, buf_bytes(&expected), buf_bytes(&actual),
                 (MatchOptions){.any_order = true, .tolerance = tolerance});
}

static void any_order_decides_large_tables(void **state) {
    (void)state;
    static const struct {
        AddRow *add;
        double tolerance;
        const char *wrong_row;
    } tables[] = {
        {add_exact, 0, "item 7\n"},
        {add_grid_point, 1e-3, "1 1 1\n"},
        {add_shifted_crowd, 1e-3, "0 0.101\n"},
        {add_plane_point, 1e-3, "0.3 0.3\n"},
        {add_timed, 0, "soon 5\n"},
        {add_nested_patterns, 0, "c\n"},
    };
    SCOPED(buf_dispose) Buf message = {0};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        assert_int_equal(shuffled(&message, tables[i].add, ROWS, tables[i].tolerance, NULL),
                         MATCH_HOLDS);
        assert_int_equal(
            shuffled(&message, tables[i].add, ROWS, tables[i].tolerance, tables[i].wrong_row),
            MATCH_DIFFERS);
        assert_contains(buf_text(&message), "has no partner");
    }
}

static void add_distinct_pattern(Buf *out, size_t row, bool printed) {
    buf_format(out, printed ? "r%zu " : "{{r%zu}} ", row);
    add_repeated(out, "x", 400);
    buf_add_char(out, '\n');
}

static void too_much_pairing_is_undecided(void **state) {
    (void)state;
    SCOPED(buf_dispose) Buf message = {0};
    assert_int_equal(shuffled(&message, add_distinct_pattern, 3000, 0, NULL), MATCH_UNDECIDED);
    assert_contains(buf_text(&message), "the limit on work");
}

static void assert_undecided(MatchKind kind, const char *expected, Bytes actual,
                             MatchOptions options) {
    SCOPED(buf_dispose) Buf message = {0};
    assert_int_equal(judge(&message, kind, bytes_of(expected), actual, options), MATCH_UNDECIDED);
    assert_contains(buf_text(&message), "ran into a limit");
}

static void a_pattern_at_its_limit_is_never_a_mismatch(void **state) {
    Bytes output = bytes_of("aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!\n");
    MatchOptions options = {0};
    assert_undecided(MATCH_REGEX, "^(a+)+$", output, options);
    assert_undecided(MATCH_NOT_REGEX, "^(a+)+$", output, options);
    assert_undecided(MATCH_TABLE, "{{(a+)+$}}", output, options);
    assert_undecided(MATCH_TABLE, "{{(a+)+$}}", output, (MatchOptions){.any_order = true});
    strings_add(&((Scratch *)*state)->arena, &options.ignore_lines, "^(a+)+$");
    assert_undecided(MATCH_TEXT, "a", output, options);
}

static void work_is_bounded_over_all_starts_and_all_lines(void **state) {
    SCOPED(buf_dispose) Buf digits = {0}, lines = {0};
    MatchOptions options = {0};
    add_repeated(&digits, "1", MIB);
    assert_undecided(MATCH_REGEX, "(\\d)\\1*[xy]", buf_bytes(&digits), options);
    add_repeated(&lines, "aaaaaaaaaaaaaaaa!\n", 50000);
    strings_add(&((Scratch *)*state)->arena, &options.ignore_lines, "^(a+)+$");
    assert_undecided(MATCH_TABLE, "a", buf_bytes(&lines), options);
}

static void a_full_jit_stack_falls_back(void **state) {
    (void)state;
    SCOPED(buf_dispose) Buf output = {0};
    add_repeated(&output, "ab", 50000);
    assert_int_equal(
        outcome_of(MATCH_REGEX, bytes_of("^(a|b)*$"), buf_bytes(&output), (MatchOptions){0}),
        MATCH_HOLDS);
}

static void a_flood_of_small_cells_is_judged(void **state) {
    (void)state;
    static const char *const units[] = {"1 ", "1\n"};
    for (size_t i = 0; i < 2 * COUNT_OF(units); i++) {
        SCOPED(buf_dispose) Buf expected = {0}, actual = {0};
        add_repeated(&expected, units[i / 2], MIB / 8);
        buf_add(&actual, buf_bytes(&expected));
        buf_add_text(&expected, "2");
        buf_add_text(&actual, "3");
        MatchOptions options = {.any_order = i % 2, .tolerance = 1e-6};
        assert_int_equal(outcome_of(MATCH_TABLE, buf_bytes(&expected), buf_bytes(&actual), options),
                         MATCH_DIFFERS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_decides_large_tables),
        cmocka_unit_test(too_much_pairing_is_undecided),
        SCRATCH_TEST(a_pattern_at_its_limit_is_never_a_mismatch),
        SCRATCH_TEST(work_is_bounded_over_all_starts_and_all_lines),
        cmocka_unit_test(a_full_jit_stack_falls_back),
        cmocka_unit_test(a_flood_of_small_cells_is_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
