#include "base/fs.h"

#include "sample.h"

#define TEST "- name: t\n  ranks: 2\n  expect:\n  - "

// Those of a run on two ranks, with a generator, a reference and the parameters n and L.
static const Expectation *load_items(Scratch *scratch, const char *items) {
    sample_add_reference(scratch);
    sample_write(scratch, NULL,
                 arena_format(&scratch->arena,
                              TEST "%s\n  generate: gen.c\n  params: {n: 1e+3, L: 1}", items));
    return sample_load(scratch)->runs.items[0].expectations.items;
}

static void reads_tables_and_texts(void **state) {
    Scratch *scratch = *state;
    assert_ok(fs_write(sample_path(scratch, "testcases/sum/wide-2.txt"),
                       (Bytes){"\xff\xfe"
                               "7\0\n\0",
                               6},
                       0644, &scratch->error),
              &scratch->error);
    const Expectation *items = load_items(
        scratch,
        "{table: 'wide-{ranks}.txt', file: ./out.dat, tolerance: 1e-6, any_order: true, separator: "
        "'\\t',"
        " ignore_case: true, ignore_lines: ['^#', time], group_by_rank: true}\n"
        "  - {text: sum.txt, stream: stderr, rank: 1}\n  - {table: made.txt, generated: true}");
    assert_true(items[0].origin == EXPECT_GIVEN && items[0].kind == MATCH_TABLE &&
                items[0].rank == ALL_RANKS);
    assert_true(bytes_are(items[0].expected, "7\n"));
    assert_string_equal(items[0].source, "wide-2.txt");
    assert_string_equal(items[0].file, "out.dat");
    const MatchOptions *options = &items[0].options;
    assert_true(options->tolerance == 1e-6 && options->any_order && options->ignore_case);
    assert_true(options->group_by_rank && !options->literal);
    assert_string_equal(options->separator, "\t");
    assert_string_equal(joined(scratch, &options->ignore_lines), "^#|time");
    assert_true(items[1].kind == MATCH_TEXT && items[1].standard_error && items[1].rank == 1);
    assert_true(items[2].origin == EXPECT_GENERATED && items[2].kind == MATCH_TABLE);
    assert_string_equal(items[2].source, "made.txt");
}

static void fills_only_exact_names_into_patterns(void **state) {
    static const char *const cases[][2] = {
        {"regex: '\\d{3} of {ranks}'", "\\d{3} of 2"},
        {"regex: '(\\d+ ){{ranks}}'", "(\\d+ ){2}"},
        {"regex: 'n = {n}'", "n = 1e\\+3"},
        {"regex: '\\p{L} \\{n} {other} {seed}'", "\\p{L} \\{n} {other} {seed}"},
        {"regex: done  # the last line", "done"},
        {"regex: done # the last line", "done"},
        {"not_regex: 'rank #1'", "rank #1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(load_items(*state, cases[i][0])->expected.data, cases[i][1]);
}

static void gives_each_rank_its_own(void **state) {
    const Expectation *items =
        load_items(*state, "{regex: 'I am {rank}', rank: each}\n"
                           "  - {text: sum.txt, file: 'out-{rank}', rank: each}");
    assert_true(items[0].rank == 0 && items[1].rank == 1 && items[3].rank == ALL_RANKS);
    assert_string_equal(items[1].source, "I am 1");
    assert_string_equal(items[3].file, "out-1");
}

static void reads_references_and_checkers(void **state) {
    const Expectation *items =
        load_items(*state, "reference: true\n  - reference: text\n  - checker: check.py\n"
                           "  - {checker: {program: check.py, args: '{n}'}, answer: sum.txt}\n"
                           "  - {checker: check.py, answer: reference}\n  - {checker: check.py, "
                           "answer: a, generated: true}");
    assert_true(items[0].origin == EXPECT_REFERENCE && items[0].kind == MATCH_TABLE &&
                items[0].options.literal);
    assert_true(items[1].origin == EXPECT_REFERENCE && items[1].kind == MATCH_TEXT);
    assert_true(items[2].origin == EXPECT_CHECKER && !items[2].source &&
                !items[2].checker->args.count);
    assert_true(items[3].answer_origin == EXPECT_GIVEN && bytes_are(items[3].expected, "42\n"));
    assert_string_equal(joined(*state, &items[3].checker->args), "1e+3");
    assert_int_equal(items[4].answer_origin, EXPECT_REFERENCE);
    assert_true(items[5].origin == EXPECT_CHECKER && items[5].answer_origin == EXPECT_GENERATED);
    assert_string_equal(items[5].source, "a");
}

static void refuses_bad_items(void **state) {
    static const Fault faults[] = {
        {"sum.txt", "4:5", "an expectation is a mapping"},
        {"tolerance: 1", "4:5", "needs one of table"},
        {"{table: sum.txt, tolerence: 1}", "4:22",
         "unknown key \"tolerence\"; did you mean \"tolerance\"?"},
        {"table: sum.txt\n    points: 2", "5:5", "belongs in a test"},
        {"table: sum.txt\n    regex: x", "5:5", "two expectations"},
        {"table: sum-{ranks}.txt", "4:12",
         "no file \"sum-2.txt\" in testcases/sum/; did you mean \"sum.txt\"?"},
        {"{table: sum.txt, tolerance: -1}", "4:33", "a number from 0"},
        {"{table: sum.txt, separator: ''}", "4:33", "one or more characters"},
        {"{table: sum.txt, ignore_lines: '('}", "4:36", "parenthesis"},
        {"table: sum.txt\n    ignore_lines: #.*", "5:18", "needs quotes"},
        {"table: sum.txt\n    ignore_lines:\n    - #.*", "6:6", "needs quotes"},
        {"{table: sum.txt, generated: true}", "4:22", "needs a generator"},
        {"{table: sum.txt, answer: a}", "4:22", "\"answer\" has no meaning for \"table\""},
        {"{text: sum.txt, tolerance: 1}", "4:21", "no meaning for \"text\""},
        {"{regex: x, any_order: true}", "4:16", "no meaning for \"regex\""},
        {"{reference: text, separator: x}", "4:23", "no meaning for \"reference: text\""},
        {"{checker: check.py, ignore_case: true}", "4:25", "no meaning for \"checker\""},
        {"regex: '(a'", "4:12", "parenthesis"},
        {"regex: ''", "4:12", "empty pattern"},
        {"regex: [0-9]", "4:12", "single quotes"},
        {"regex: \"\\bsum\\b\"", "4:12", "backspace"},
        {"regex: rank #\\d+", "4:12", "cuts this pattern"},
        {"regex: rank # 3", "4:12", "cuts this pattern"},
        {"regex: #done", "4:11", "starts with # needs quotes"},
        {"{regex: x, rank: 2}", "4:22", "no rank 2 in the run \"t, 2 ranks\""},
        {"{regex: x, rank: all}", "4:22", "or each"},
        {"{regex: x, stream: err}", "4:24", "stdout, stderr"},
        {"{regex: x, file: a, stream: stderr}", "4:25", "not both"},
        {"{regex: x, file: a, rank: 0}", "4:25", "belongs to no rank"},
        {"{regex: x, file: ../a}", "4:22", "leaves its folder"},
        {"reference: true", "4:16", "needs a reference solution"},
        {"reference: false", "4:16", "must be true"},
        {"{checker: check.py, answer: reference}", "4:33", "needs a reference solution"},
    };
    sample_write(*state, NULL, NULL);
    assert_faults(*state, TESTS_FILE, TEST, faults, COUNT_OF(faults));
}

static void points_into_a_table_file(void **state) {
    static const Fault fault = {"1 2\r\n3 {{a)}}", "2:6", "parenthesis"};
    sample_write(*state, NULL, TEST "table: sum.txt");
    assert_faults(*state, "testcases/sum/sum.txt", "", &fault, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_tables_and_texts),  SCRATCH_TEST(fills_only_exact_names_into_patterns),
        SCRATCH_TEST(gives_each_rank_its_own), SCRATCH_TEST(reads_references_and_checkers),
        SCRATCH_TEST(refuses_bad_items),       SCRATCH_TEST(points_into_a_table_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
