#include "sample.h"

#define TEST "- name: t\n  exit: 0\n  "
#define X "x: {column: 1, label: n}"
#define AXES X ", y: {column: 2, label: t}"

static void reads_visibility(void **state) {
    sample_write(*state, NULL,
                 "- {name: a, exit: 0, visibility: visible}\n"
                 "- {name: b, exit: 0, visibility: hidden}\n"
                 "- {name: c, exit: 0, visibility: result}");
    const Run *runs = sample_load(*state)->runs.items;
    assert_true(!runs[0].hidden && runs[1].hidden && runs[2].hidden);
    assert_true(!runs[0].result_only && !runs[1].result_only && runs[2].result_only);
}

static void reads_plots(void **state) {
    sample_write(*state, NULL,
                 TEST "ranks: 2\n  expect: {regex: x, file: 't-{ranks}'}\n"
                      "  plots: {file: 't-{ranks}', " X ", y: {label: t, scale: log},\n"
                      "    series: [{name: a, column: 2, error: 3}, {name: b, column: 4}]}");
    const Plot *plot = sample_load(*state)->runs.items[0].plots.items;
    assert_string_equal(plot->file, "t-2");
    assert_string_equal(plot->title, "t");
    assert_true(plot->y.scale == SCALE_LOG && plot->lines.count == 2);
    assert_true(plot->lines.items[0].error == 3 && plot->lines.items[1].column == 4);
}

static void names_faults(void **state) {
    static const Fault faults[] = {
        {"visibility: hiden", "3:15", "did you mean \"hidden\""},
        {"hidden: true\n  visibility: result", "3:3", "keep one"},
        {"plots: {" X "}", "3:10", "\"y\""},
        {"plots: {x: 1, y: 2}", "3:14", "an axis is written as"},
        {"plots: {file: f, " AXES "}", "3:17", "an expectation reads"},
        {"plots: {rank: 1, " AXES "}", "3:17", "rank"},
        {"plots: {y: {column: 2, label: t}, series: [{}], " X "}", "3:15", "remove it from y"},
    };
    sample_write(*state, NULL, NULL);
    assert_faults(*state, TESTS_FILE, TEST, faults, COUNT_OF(faults));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(reads_visibility), SCRATCH_TEST(reads_plots),
                                       SCRATCH_TEST(names_faults)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
