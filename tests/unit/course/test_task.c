#include "base/units.h"

#include "sample.h"

#include <unistd.h>

static const Task *load_with(Scratch *scratch, const char *text) {
    sample_write(scratch, text, NULL);
    return sample_load(scratch);
}

static void needs_only_language_and_submit(void **state) {
    const Task *task = load_with(*state, PLAIN_TASK);
    assert_string_equal(task->title, "sum");
    assert_true(!task->reference && !task->starter && !task->wrong.count && !task->uses_mpi);
    assert_true(!task->submit.items[0].head && task->build.tool == BUILD_COMPILER);
    assert_true(task->build_limits.timeout == 60 && task->build_limits.memory == 2 * GIB);
    const Run *run = task->runs.items;
    assert_string_equal(run->label, "small");
    assert_true(run->ranks == 1 && run->threads == 1 && run->gpus == 0 && run->repeat == 1);
    assert_true(run->points == 1 && task->max_score == 1 && !run->hidden && !run->input);
    assert_true(run->limits.timeout == 10 && run->limits.memory == GIB && !run->limits.processes);
    assert_true(run->limits.disk == 256 * MIB && run->limits.output == 8 * MIB &&
                run->limits.stack == 8 * MIB);
}

static void reads_sources(void **state) {
    Scratch *scratch = *state;
    scratch_write(scratch, "scaffolds/sum/Makefile", "");
    const char *const secret[] = {"oracle.c", "oracle.h", "a.c", "b.h", "wrong/w/other.h"};
    for (size_t i = 0; i < COUNT_OF(secret); i++)
        scratch_write(scratch, arena_format(&scratch->arena, "reference/sum/%s", secret[i]), "");
    const Task *task = load_with(
        scratch, "language: c\nhead: head.c\nsubmit: [./src//a.c, {file: b.h, foot: foot.c}]\n"
                 "also: '*.c'\nfolder: hw1/\nsupplied: [lib/]\nlibrary: oracle.c\n"
                 "flags: -O3 -Wall\nbuild: {tool: make, target: solver}");
    const SubmitFile *files = task->submit.items;
    assert_string_equal(files[0].name, "src/a.c");
    assert_string_equal(files[0].head, sample_path(scratch, "scaffolds/sum/head.c"));
    assert_string_equal(files[1].foot, sample_path(scratch, "scaffolds/sum/foot.c"));
    assert_true(!files[0].foot && !files[1].head && task->build.tool == BUILD_MAKE);
    assert_string_equal(task->build.executable, "solver");
    assert_string_equal(task->folder, "hw1");
    assert_string_equal(task->reference, sample_path(scratch, "reference/sum"));
    assert_string_equal(joined(scratch, &task->also), "*.c");
    assert_string_equal(joined(scratch, &task->flags), "-O3|-Wall");
    assert_string_equal(joined_names(scratch, &task->supplied), "lib/util.h|Makefile");
    assert_string_equal(joined_names(scratch, &task->library), "oracle.c|oracle.h");

    task = load_with(scratch,
                     PLAIN_TASK "build: {tool: make, executable: bin/x, student_files: true}");
    assert_true(!task->supplied.count && !task->build.target);
}

static void follows_the_instructors_links(void **state) {
    Scratch *scratch = *state;
    sample_write(scratch, PLAIN_TASK "head: linked.c", NULL);
    const char *link = sample_path(scratch, "scaffolds/sum/linked.c");
    assert_int_equal(symlink("../../common/head.c", link), 0);
    const Task *task;
    assert_false(sample_try_load(&task, scratch));
    assert_fault(scratch, TASK_FILE, &(Fault){"", "3:7", "link to nowhere"});
    scratch_write(scratch, "common/head.c", "");
    assert_string_equal(sample_load(scratch)->submit.items[0].head, link);
}

static void layers_settings(void **state) {
    Scratch *scratch = *state;
    scratch_write(
        scratch, COURSE_FILE,
        "defaults: {timeout: 20s, memory: 2GiB, stack: 1MiB, flags: -Wall, sanitize: true,"
        " require_kernel: true, synchronous_sends: true, build_timeout: 5s}");
    sample_write(scratch, PLAIN_TASK "timeout: 30s\nflags: [-O3]\nforbid: qsort\nwarnings: fail",
                 "- {name: a, exit: 0, timeout: 1s, forbid: [puts, qsort], sanitize: false, "
                 "warnings: note}\n"
                 "- {name: b, exit: 0, repeat: 3}");
    const Task *task = sample_load(scratch);
    const Run *own = &task->runs.items[0], *inherited = &task->runs.items[1];
    assert_string_equal(joined(scratch, &task->flags), "-Wall|-O3");
    assert_true(task->build_limits.timeout == 5);
    assert_true(own->limits.timeout == 1 && own->limits.memory == 2 * GIB &&
                own->limits.stack == MIB);
    assert_true(!own->sanitize.count && !own->warnings_fail);
    assert_string_equal(joined(scratch, &own->forbid), "qsort|puts");
    assert_true(inherited->limits.timeout == 30 && inherited->warnings_fail &&
                inherited->repeat == 3);
    assert_true(!inherited->require_kernel && !inherited->synchronous_sends);
    assert_string_equal(joined(scratch, &inherited->forbid), "qsort");
    assert_string_equal(joined(scratch, &inherited->sanitize), "address|undefined");
}

static void finds_the_starter(void **state) {
    static const char *const by_rising_priority[][2] = {
        {"scaffolds/sum/starter/answer.c", "scaffolds/sum/starter"},
        {"scaffolds/sum/starter.c", "scaffolds/sum/starter.c"},
        {"scaffolds/sum/answer.c", "scaffolds/sum/answer.c"}};
    for (size_t i = 0; i < COUNT_OF(by_rising_priority); i++) {
        scratch_write(*state, by_rising_priority[i][0], "");
        const Variant *starter = load_with(*state, PLAIN_TASK)->starter;
        assert_string_equal(starter->path, sample_path(*state, by_rising_priority[i][1]));
        assert_null(starter->verdict);
    }
    const Task *task = load_with(*state, PLAIN_TASK "starter: head.c\nstarter_verdict: passed");
    assert_string_equal(task->starter->path, sample_path(*state, "scaffolds/sum/head.c"));
    assert_string_equal(task->starter->verdict, "passed");
}

static void reads_wrong_variants(void **state) {
    Scratch *scratch = *state;
    scratch_write(scratch, "reference/sum/wrong/a.c",
                  "// expect: deadlock\r\n// says: each \\w+\r\n");
    scratch_write(scratch, "reference/sum/wrong/b/aaa.c", "// expect: timeout\n");
    scratch_write(scratch, "reference/sum/wrong/b/answer.c", "int x; /* expect: flaky */\n");
    scratch_write(scratch, "reference/sum/wrong/c.c", "// We expect: nothing\n");
    scratch_write(scratch, "reference/sum/wrong/c.c~", "");
    scratch_write(scratch, "reference/sum/wrong/README.md", "");
    const Task *task = load_with(scratch, PLAIN_TASK);
    const Variant *wrong = task->wrong.items;
    assert_int_equal(task->wrong.count, 3);
    assert_null(task->reference);
    assert_string_equal(wrong[0].name, "wrong/a.c");
    assert_string_equal(wrong[0].verdict, "deadlock");
    assert_string_equal(wrong[0].says, "each \\w+");
    assert_string_equal(wrong[1].verdict, "flaky");
    assert_null(wrong[2].verdict);

    static const Fault faults[] = {
        {"\n// expect: dedlock", "2:12", "unknown verdict \"dedlock\"; did you mean \"deadlock\"?"},
        {"// expect: passed", "1:12", "unknown verdict"},
        {"// says: (open", "1:10", "parenthesis"},
    };
    assert_faults(scratch, "reference/sum/wrong/a.c", "", faults, COUNT_OF(faults));
}

static void refuses_bad_basics(void **state) {
    static const Fault faults[] = {
        {"submit: a.c", "1:1", "\"language\" is missing"},
        {"language: c", "1:1", "\"submit\" is missing"},
        {"- language: c", "1:1", "must be a mapping"},
        {"language: cpp", "1:11", "did you mean \"c++\"?"},
        {"language: CUDA", "1:11", "did you mean \"cuda\"?"},
        {"language: c\nsubmit: []", "2:9", "at least one file"},
        {"language: c\nsubmit: a.c, b.c", "2:9", "as a list"},
        {"language: c\nsubmit: '*.c'", "2:9", "under \"also\""},
        {"language: c\nsubmit: [a.c, ./a.c]", "2:15", "given twice"},
        {"language: c\nsubmit: ../a.c", "2:9", "leaves its folder"},
        {"language: c\nsubmit: {head: head.c}", "2:9", "\"file\" is missing"},
        {"language: c\nsubmit: {file: a.c, head: head.c}\nhead: head.c", "3:1",
         "already has a head"},
        {"language: c\nsubmit: lib/util.h\nsupplied: lib", "3:11", "would replace it"},
        {"language: c\nsubmit: [answer.c, b.h]", "2:9", "reference/sum/ lacks \"b.h\""},
    };
    sample_write(*state, NULL, NULL);
    sample_add_reference(*state);
    assert_faults(*state, TASK_FILE, "", faults, COUNT_OF(faults));
}

static void refuses_bad_keys(void **state) {
    static const Fault faults[] = {
        {"timout: 5s", "3:1", "unknown key \"timout\"; did you mean \"timeout\"?"},
        {"ranks: 4", "3:1", "belongs in a test in tests.yaml"},
        {"due: 2026-10-31", "3:1", "belongs in course.yaml"},
        {"mpi: true", "3:1", "uses: [mpi"},
        {"uses: [mpi, openpm]", "3:13", "did you mean \"openmp\"?"},
        {"uses: [nccl]", "3:8", "language: cuda"},
        {"timeout: 0", "3:10", "above zero"},
        {"timeout: 25h", "3:10", "24 hours"},
        {"timeout: 1,5s", "3:10", "such as 10s"},
        {"memory: 512", "3:9", "with its unit"},
        {"repeat: 1.5", "3:9", "whole number from 1 to 1000"},
        {"warnings: error", "3:11", "the choices are: note, fail"},
        {"head: haed.c", "3:7", "no file \"haed.c\" in scaffolds/sum/; did you mean \"head.c\"?"},
        {"head: util.h", "3:7", "did you mean \"lib/util.h\"?"},
        {"head: lib", "3:7", "is a folder"},
        {"head: lib\\util.h", "3:7", "backslash"},
        {"head: ../../reference/sum/answer.c", "3:7", "leaves its folder"},
        {"foot: /foot.c", "3:7", "leaves its folder"},
        {"also: ['../*.c']", "3:8", "leaves its folder"},
        {"folder: a/../..", "3:9", "leaves its folder"},
        {"supplied: .", "3:11", "does not name a file"},
        {"supplied: [lib, lib/util.h]", "3:11", "\"lib/util.h\" is given twice"},
        {"library: answer.c", "3:10", "is the solution"},
        {"library: oracle.c", "3:10", "no file \"oracle.c\" in reference/sum/"},
        {"build: {tool: make}", "3:8", "\"target\" or an \"executable\""},
        {"build: {tool: make, target: -f}", "3:29", "not a target's name"},
        {"build: {tool: cmake, target: x}", "3:15", "no CMakeLists.txt"},
        {"build: {tool: make, executable: ../x}", "3:33", "leaves its folder"},
        {"head: head.c\nbuild: {tool: make, target: x, student_files: true}", "3:1",
         "student_files"},
        {"library: answer.c\nbuild: {tool: make, target: x, student_files: true}", "3:1",
         "student_files"},
        {"starter_verdict: timeout", "3:1", "no starter"},
        {"starter_verdict: skipped", "3:18", "unknown starter_verdict value"},
        {"require: MPI_Send", "3:10", "needs MPI"},
        {"require: puts, qsort", "3:10", "write a list"},
        {"require: puts\nforbid: [puts]", "4:10", "both required and forbidden"},
        {"synchronous_sends: true", "3:20", "needs MPI"},
        {"require_kernel: true", "3:17", "language: cuda"},
        {"sanitize: memcheck", "3:11", "language: cuda"},
        {"sanitize: [memcheck, address]", "3:11", "alone"},
        {"sanitize: adress", "3:11", "did you mean \"address\"?"},
    };
    sample_write(*state, NULL, NULL);
    sample_add_reference(*state);
    assert_faults(*state, TASK_FILE, PLAIN_TASK, faults, COUNT_OF(faults));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(needs_only_language_and_submit),
        SCRATCH_TEST(reads_sources),
        SCRATCH_TEST(follows_the_instructors_links),
        SCRATCH_TEST(layers_settings),
        SCRATCH_TEST(finds_the_starter),
        SCRATCH_TEST(reads_wrong_variants),
        SCRATCH_TEST(refuses_bad_basics),
        SCRATCH_TEST(refuses_bad_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
