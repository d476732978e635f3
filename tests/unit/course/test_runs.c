#include "sample.h"

#define TEST "- name: t\n  exit: 0\n  "

static const Run *load_runs(Scratch *scratch, const char *task, const char *tests) {
    sample_write(scratch, task, tests);
    return sample_load(scratch)->runs.items;
}

static void spells_out_combinations(void **state) {
    Scratch *scratch = *state;
    sample_write(scratch, NULL,
                 "- &scan {name: scan, ranks: [1, 2], threads: [4], params: {n: [007, 1e3]}, "
                 "points: 10, exit: any}\n"
                 "- {<<: *scan, name: free, ranks: 9, params: {}, points: 0, hidden: yes}");
    const Task *task = sample_load(scratch);
    Strings labels = {0};
    VEC_EACH (run, &task->runs)
        strings_add(&scratch->arena, &labels, run->label);
    assert_string_equal(joined(scratch, &labels),
                        "scan, 1 rank, 4 threads, n=007|scan, 1 rank, 4 threads, n=1e3|"
                        "scan, 2 ranks, 4 threads, n=007|scan, 2 ranks, 4 threads, n=1e3|"
                        "free, 9 ranks, 4 threads");
    const Run *runs = task->runs.items;
    assert_true(task->max_score == 10 && runs[3].points == 2.5 && runs[4].points == 0);
    assert_true(!runs[3].hidden && runs[4].hidden && runs[4].exit == ANY_EXIT);
}

static void counts_gpus(void **state) {
    assert_int_equal(load_runs(*state, CUDA_TASK, NULL)->gpus, 1);
    const Run *runs =
        load_runs(*state, CUDA_TASK "uses: [mpi, nccl]",
                  "- {name: a, exit: 0, ranks: 4}\n- {name: b, exit: 0, ranks: 3, gpus: ranks}\n"
                  "- {name: c, exit: 0, gpus: [1, 2], sanitize: racecheck}");
    assert_true(runs[0].gpus == 4 && runs[1].gpus == 3 && runs[2].gpus == 1);
    assert_string_equal(runs[3].label, "c, 1 rank, 2 GPUs");
}

static void fills_arguments(void **state) {
    static const char *const cases[][2] = {
        {"[007, 1e3, no, ~, 1.50, '', a b]", "007|1e3|no|~|1.50||a b"},
        {"-n {n}  -p {ranks}x{threads}x{gpus}", "-n|0x10|-p|2x1x0"},
        {"['{seed}', '{{n}}', '{{{n}}}', '{\"a\": 1}']", "{seed}|{n}|{0x10}|{\"a\": 1}"},
        {"007", "007"},
    };
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *tests = arena_format(
            &scratch->arena, TEST "ranks: 2\n  params: {n: 0x10}\n  args: %s", cases[i][0]);
        assert_string_equal(joined(scratch, &load_runs(scratch, NULL, tests)->args), cases[i][1]);
    }
}

static void finds_inputs(void **state) {
    Scratch *scratch = *state;
    scratch_write(scratch, "testcases/sum/big-5.txt", "");
    scratch_write(scratch, "testcases/sum/random.h", "");
    const Run *run =
        load_runs(scratch, NULL,
                  TEST "params: {n: 5}\n  stdin: big-{n}.txt\n  generate: gen.c\n"
                       "  files: [data/, {from: 'big-{n}.txt', to: in.txt}, {from: data, to: .},"
                       " {from: input.txt, to: more/}]");
    assert_string_equal(run->input, sample_path(scratch, "testcases/sum/big-5.txt"));
    assert_string_equal(joined_names(scratch, &run->files),
                        "data/a.txt|in.txt|a.txt|more/input.txt");
    assert_string_equal(run->files.items[1].path, run->input);
    assert_string_equal(run->generator->source.name, "gen.c");
    assert_string_equal(joined(scratch, &run->generator->args), "{seed}");
    assert_string_equal(joined_names(scratch, &run->generator->includes), "random.h");
}

static void reads_traffic_and_speed(void **state) {
    sample_add_reference(*state);
    const Run *run =
        load_runs(*state, NULL,
                  TEST "traffic: {every_rank: true, sizes: [32KiB, 0, 100], max_messages: 0}\n"
                       "  speed: {by: reference, scale: {4: 0, 1.2: 100%, 2: 0.5}}");
    const Traffic *traffic = run->traffic;
    assert_true(traffic->every_rank && traffic->max_messages == 0);
    assert_true(traffic->min_messages == -1 && traffic->min_bytes == -1 &&
                traffic->max_bytes == -1);
    assert_memory_equal(traffic->sizes.items, ((int64_t[]){32768, 0, 100}), 3 * sizeof(int64_t));
    assert_int_equal(run->speed->by, SPEED_BY_REFERENCE);
    assert_memory_equal(run->speed->scale.items, ((SpeedMark[]){{1.2, 1}, {2, 0.5}, {4, 0}}),
                        3 * sizeof(SpeedMark));
}

static void allows_a_test_that_says_what_it_checks(void **state) {
    sample_write(*state, NULL,
                 "- {name: a, expect: []}\n- {name: b, exit: 3}\n- {name: c, require: MPI_Send}\n"
                 "- {name: d, traffic: {every_rank: true}}");
    assert_int_equal(sample_load(*state)->runs.count, 4);
}

static void refuses_bad_lists(void **state) {
    static const Fault faults[] = {
        {"# none yet", "1:1", "must be a list of tests"},
        {"tests:\n- name: a", "1:1", "must be a list of tests"},
        {"- small", "1:3", "a test is a mapping"},
        {"- exit: 0", "1:3", "\"name\" is missing"},
        {"- name: ' '", "1:9", "one line"},
        {"- name: \"a\\nb\"", "1:9", "one line"},
        {"- {name: a, exit:0}", "1:13", "a colon needs a space"},
        {"- {name: a, exit: 0}\n- {name: a, exit: 1}", "2:10", "already a test named \"a\""},
        {"- name: a", "1:3", "any program that ends would pass"},
        {"- {name: a, forbid: puts, require: []}", "1:3", "any program that ends would pass"},
        {"- name: a\n  expect:", "1:3", "any program that ends would pass"},
        {"- {name: a, exit: 256}", "1:19", "0 to 255, or any"},
        {"- {name: a, ranks: [1, 2]}", "1:20", "more than one rank needs MPI"},
        {"- {name: a, traffic: {every_rank: true}}", "1:13", "traffic needs MPI"},
        {"- {name: a, synchronous_sends: true}", "1:32", "needs MPI"},
    };
    sample_write(*state, PLAIN_TASK, NULL);
    assert_faults(*state, TESTS_FILE, "", faults, COUNT_OF(faults));
}

#define TEN "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"
#define SCALE "speed: {by: efficiency, scale: "

static void refuses_bad_tests(void **state) {
    static const Fault faults[] = {
        {"point: 2", "3:3", "did you mean \"points\"?"},
        {"table: sum.txt", "3:3", "under a test's \"expect\""},
        {"flags: -O3", "3:3", "task.yaml"},
        {"points: -1", "3:11", "a number from 0 to 1000000"},
        {"points: 2,5", "3:11", "decimal point"},
        {"hidden:", "3:10", "true or false, but is empty"},
        {"ranks: 0", "3:10", "from 1 to 4096"},
        {"ranks: []", "3:10", "at least one value"},
        {"ranks: 2, 4", "3:10", "as a list"},
        {"ranks: [2, 4, 02]", "3:17", "ranks has 02 twice"},
        {"gpus: 1", "3:9", "language: cuda"},
        {"gpus: [1, ranks]", "3:13", "stands alone"},
        {"params: {n: [1, 1]}", "3:19", "n has 1 twice"},
        {"params: {seed: 1}", "3:12", "built in"},
        {"params: {my-n: 1}", "3:12", "letters, digits"},
        {"params: {a: &t " TEN ", b: *t, c: *t, d: *t}", "1:3", "over 5000 runs"},
        {"args: [x, '{rnaks}']", "3:13", "unknown placeholder {rnaks}; did you mean \"ranks\"?"},
        {"args: '{rank}'", "3:9", "rank: each"},
        {"args: [{ranks}]", "3:10", "needs quotes, as in \"{ranks}\""},
        {"args: 5 < input.txt", "3:9", "no shell"},
        {"stdin: {ranks}", "3:10", "needs quotes"},
        {"stdin: in-{seed}.txt", "3:10", "only in arguments"},
        {"stdin: inptu.txt", "3:10", "did you mean \"input.txt\"?"},
        {"params: {n: ..}\n  stdin: '{n}/sum/input.txt'", "4:10", "leaves its folder"},
        {"files: [{ranks}]", "3:11", "needs quotes"},
        {"files: {from: input.txt, to: ../x}", "3:32", "leaves its folder"},
        {"files: [data, {from: input.txt, to: data}]", "3:10", "\"data\" is given twice"},
        {"generate: sum.txt", "3:13", "must end in .c"},
        {"generate: {args: 1}", "3:13", "\"program\" is missing"},
        {"traffic: {}", "3:3", "asks for nothing"},
        {"traffic: {sizes: big}", "3:20", "number of bytes"},
        {"traffic: {min_bytes: 2KiB, max_bytes: 9}", "3:41", "below the minimum"},
        {"speed: {by: reference, scale: {1: 1, 2: 0}}", "3:15", "put it in reference/sum/answer.c"},
        {"speed: {by: speedup, scale: {1: 0, 2: 1}}", "3:3", "always 1"},
        {SCALE "{1: 1}}", "3:34", "two marks"},
        {SCALE "{0: 0, 1: 50}}", "3:44", "0% to 100%"},
        {SCALE "{0: 0, 2x: 1}}", "3:41", "maps numbers"},
        {SCALE "{1: 0, 1.0: 1}}", "3:34", "has 1 twice"},
        {SCALE "{0: 1, 1: 0}}", "3:34", "slower program would earn more"},
        {SCALE "{0: 0, 1: 1}}\n  repeat: 2", "3:3", "repeat: 1"},
        {SCALE "{0: 0, 1: 1}}\n  sanitize: true", "3:3", "sanitize: false"},
        {"ranks: 4096\n  params: {a: &t " TEN ", b: *t}\n  expect: {regex: x, rank: each}", "5:11",
         "over 64 MiB"},
    };
    sample_write(*state, NULL, NULL);
    assert_faults(*state, TESTS_FILE, TEST, faults, COUNT_OF(faults));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(spells_out_combinations), SCRATCH_TEST(counts_gpus),
        SCRATCH_TEST(fills_arguments),         SCRATCH_TEST(finds_inputs),
        SCRATCH_TEST(reads_traffic_and_speed), SCRATCH_TEST(allows_a_test_that_says_what_it_checks),
        SCRATCH_TEST(refuses_bad_lists),       SCRATCH_TEST(refuses_bad_tests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
