#include "judge.h"

#include <stdio.h>

enum { MOST_ROWS = 9, ROW_ROOM = 64, ROUNDS = 3000 };

typedef struct {
    size_t count;
    char rows[MOST_ROWS][ROW_ROOM];
} Table;

#define PICK(seed, choices) (choices)[random_below((seed), COUNT_OF(choices))]

static void add_table(Buf *out, const Table *table) {
    for (size_t i = 0; i < table->count; i++)
        buf_format(out, "%s\n", table->rows[i]);
}

// Few values, close together, so that a row has several possible partners.
static const char *crowded_cell(uint64_t *seed, bool may_be_pattern) {
    static const char *const values[] = {"0.5", "0.75", "1", "1.0", "1.25", "1.5", "2", "a", "A"};
    static const char *const patterns[] = {"{{.*}}", "{{1.*}}", "{{.*5}}", "{{[a2]}}"};
    return may_be_pattern && !random_below(seed, 2) ? PICK(seed, patterns) : PICK(seed, values);
}

static void fill_crowded_row(char *row, uint64_t *seed, bool wide, bool may_have_patterns) {
    const char *first = crowded_cell(seed, may_have_patterns);
    snprintf(row, ROW_ROOM, "%s %s", first, wide ? crowded_cell(seed, may_have_patterns) : "");
}

static bool row_holds(const char *expected, const char *actual, MatchOptions options) {
    return outcome_of(MATCH_TABLE, bytes_of(expected), bytes_of(actual), options) == MATCH_HOLDS;
}

// Tries every way to give the rows from `row` on a partner that is not in `used`.
static bool can_pair(const unsigned *partners, size_t count, size_t row, unsigned used) {
    for (size_t other = 0; row < count && other < count; other++)
        if ((partners[row] & ~used) >> other & 1 &&
            can_pair(partners, count, row + 1, used | 1U << other))
            return true;
    return row == count;
}

static bool holds_by_brute_force(const Table *expected, const Table *actual, MatchOptions options) {
    unsigned partners[MOST_ROWS] = {0};
    for (size_t i = 0; i < expected->count; i++)
        for (size_t j = 0; j < actual->count; j++)
            partners[i] |= (unsigned)row_holds(expected->rows[i], actual->rows[j], options) << j;
    return can_pair(partners, expected->count, 0, 0);
}

static void any_order_agrees_with_brute_force(void **state) {
    static const double tolerances[] = {0, 0.25, 0.25, 0.5, 2};
    uint64_t seed = 1;
    size_t held = 0, rounds = ROUNDS / 3;
    for (size_t round = 0; round < rounds; round++) {
        MatchOptions options = {.tolerance = PICK(&seed, tolerances),
                                .ignore_case = round % 7 == 0};
        size_t count = 2 + random_below(&seed, MOST_ROWS - 1);
        const size_t *order = random_order(&((Scratch *)*state)->arena, &seed, count);
        Table expected = {.count = count}, actual = {.count = count};
        for (size_t i = 0; i < count; i++) {
            char *row = actual.rows[order[i]];
            fill_crowded_row(row, &seed, round % 2, false);
            // All rows but the first get a partner, which leaves about half the tables right.
            do
                fill_crowded_row(expected.rows[i], &seed, round % 2, round % 3);
            while (i && !row_holds(expected.rows[i], row, options));
        }
        bool holds = holds_by_brute_force(&expected, &actual, options);
        SCOPED(buf_dispose) Buf wanted = {0}, given = {0};
        add_table(&wanted, &expected);
        add_table(&given, &actual);
        options.any_order = true;
        Example example = {buf_text(&wanted), buf_text(&given),
                           holds ? MATCH_HOLDS : MATCH_DIFFERS};
        check_examples(MATCH_TABLE, options, &example, 1);
        held += holds;
    }
    assert_in_range(held, rounds / 5, rounds * 4 / 5);
}

// Each cell is a number of hundredths; multiples of seven are written as words.
typedef struct {
    size_t rows, columns;
    long cells[MOST_ROWS][MOST_ROWS];
} Grid;

static Grid random_grid(uint64_t *seed) {
    Grid grid = {.rows = 1 + random_below(seed, MOST_ROWS)};
    grid.columns = 1 + random_below(seed, MOST_ROWS);
    for (size_t row = 0; row < grid.rows; row++)
        for (size_t column = 0; column < grid.columns; column++)
            grid.cells[row][column] = (long)random_below(seed, 4001) - 2000;
    return grid;
}

static void add_cell(Buf *out, uint64_t *seed, long value) {
    size_t style = random_below(seed, 4);
    if (value % 7 == 0)
        buf_format(out, "w%ld", value);
    else if (style == 0)
        buf_format(out, "%lde-2", value);
    else if (style == 1)
        buf_format(out, "%+E", (double)value / 100);
    else
        buf_format(out, style == 2 ? "%g" : "%010.4f", (double)value / 100);
}

static void add_in_some_format(Buf *out, uint64_t *seed, const Grid *grid, const size_t *order) {
    static const char *const gaps[] = {" ", "\t", "   ", " \t", "\u00A0"};
    static const char *const ends[] = {"\n", "\r\n", "\r", " \n\n", "\n\t\r\n "};
    buf_add_text(out, random_below(seed, 4) ? "" : "\xEF\xBB\xBF");
    for (size_t row = 0; row < grid->rows; row++) {
        for (size_t column = 0; column < grid->columns; column++) {
            buf_add_text(out, column ? PICK(seed, gaps) : "");
            add_cell(out, seed, grid->cells[order ? order[row] : row][column]);
        }
        buf_add_text(out, row + 1 < grid->rows || random_below(seed, 2) ? PICK(seed, ends) : "");
    }
}

static void format_never_counts_and_each_cell_does(void **state) {
    uint64_t seed = 2;
    for (size_t round = 0; round < ROUNDS; round++) {
        SCOPED(arena_dispose) Arena arena = {0};
        SCOPED(buf_dispose) Buf expected = {0}, right = {0}, wrong = {0}, message = {0};
        MatchOptions options = {.any_order = round % 2, .tolerance = round % 3 ? 0 : 1e-6};
        Grid grid = random_grid(&seed);
        const size_t *order = options.any_order ? random_order(&arena, &seed, grid.rows) : NULL;
        add_in_some_format(&expected, &seed, &grid, NULL);
        add_in_some_format(&right, &seed, &grid, order);
        assert_int_equal(outcome_of(MATCH_TABLE, buf_bytes(&expected), buf_bytes(&right), options),
                         MATCH_HOLDS);

        size_t row = random_below(&seed, grid.rows), column = random_below(&seed, grid.columns);
        grid.cells[row][column]++;
        add_in_some_format(&wrong, &seed, &grid, order);
        assert_int_equal(
            judge(&message, MATCH_TABLE, buf_bytes(&expected), buf_bytes(&wrong), options),
            MATCH_DIFFERS);
        if (!options.any_order)
            assert_contains(buf_text(&message),
                            arena_format(&arena, "row %zu, cell %zu: ", row + 1, column + 1));
    }
    (void)state;
}

static void add_noise(Buf *out, uint64_t *seed) {
    static const char *const pieces[] = {"\n", "\n",   "\r",   " ",    " ",  ",",     "{{",  "}}",
                                         "1",  ".",    "e",    "-",    "a:", "[0]",   "[1]", "|",
                                         "é",  "\x80", "\x1B", "\xFF", "#",  "\u2028"};
    for (size_t count = random_below(seed, 40); count; count--) {
        add_repeated(out, PICK(seed, pieces), random_below(seed, 30) ? 1 : 150);
        if (!random_below(seed, 40))
            buf_add_char(out, '\0');
    }
}

// judge() checks each message.
static void noise_equals_itself_and_gets_safe_messages(void **state) {
    uint64_t seed = 3;
    Strings comments = {0};
    strings_add(&((Scratch *)*state)->arena, &comments, "^#");
    for (size_t round = 0; round < ROUNDS; round++) {
        size_t bits = random_below(&seed, 64);
        MatchOptions options = {.any_order = bits & 1,
                                .ignore_case = bits & 2,
                                .group_by_rank = bits & 4,
                                .tolerance = bits & 8 ? 0.5 : 0,
                                .separator = bits & 16 ? "," : NULL,
                                .ignore_lines = bits & 32 ? comments : (Strings){0}};
        SCOPED(buf_dispose) Buf one = {0}, other = {0};
        add_noise(&one, &seed);
        buf_add(&other, bytes_slice(buf_bytes(&one), 0, random_below(&seed, one.size + 1)));
        add_noise(&other, &seed);
        for (MatchKind kind = MATCH_TABLE; kind <= MATCH_NOT_REGEX; kind++)
            outcome_of(kind, buf_bytes(&one), buf_bytes(&other), options);
        options.literal = true;
        assert_int_equal(outcome_of(round % 2 ? MATCH_TABLE : MATCH_TEXT, buf_bytes(&one),
                                    buf_bytes(&one), options),
                         MATCH_HOLDS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(any_order_agrees_with_brute_force),
        cmocka_unit_test(format_never_counts_and_each_cell_does),
        SCRATCH_TEST(noise_equals_itself_and_gets_safe_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
