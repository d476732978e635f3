#include "bench.h"

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

static void assert_ends(Bench *bench, const char *script, SandboxEnding ending) {
    if (bench_run(bench, script) != ending)
        print_error("%s\n", script);
    assert_int_equal(bench->outcome.ending, ending);
    sandbox_clear(bench->box, "work");
    sandbox_clear(bench->box, "log");
    sandbox_clear(bench->box, "probe");
    assert_string_equal(bench_output(bench, "echo afresh"), "afresh\n");
}

static void too_many_processes_end_the_command(void **state) {
    assert_ends(*state, "$M fork_tree 6", SANDBOX_PROCESS_LIMIT);
    assert_ends(*state, "$M threads 64", SANDBOX_PROCESS_LIMIT);
    assert_ends(*state, "$M fork_and_leave 64", SANDBOX_PROCESS_LIMIT);
}

static void processes_up_to_the_limit_are_fine(void **state) {
    assert_ends(*state, "exec $M fork_and_leave 23", SANDBOX_EXITED);
    assert_string_equal(bench_output(*state, "$M fork_in_turn 100"), "");
}

static void every_kind_of_memory_counts(void **state) {
    Bench *bench = *state;
    static const char *const scripts[] = {"$M private_memory 64",
                                          "$M shared_memory 64",
                                          "$M spread_memory 16",
                                          "$M memory_in_child 64",
                                          "$M memory_file 64",
                                          "$M memory_without_leader 64",
                                          "head -c 10M /dev/zero >file; $M private_memory 42"};
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        assert_ends(bench, scripts[i], SANDBOX_MEMORY_LIMIT);
}

static void detached_segments_count_and_are_removed(void **state) {
    Bench *bench = *state;
    if (bench->policy.unsandboxed)
        skip(); // they would be the host's
    assert_ends(bench, "$M segments 64", SANDBOX_MEMORY_LIMIT);
    assert_string_equal(bench_output(bench, "wc -l </proc/sysvipc/shm"), "1\n");
}

static void shared_memory_counts_once(void **state) {
    Bench *bench = *state;
    bench_output(bench, "$M share_fairly 11");
    assert_in_range(bench->outcome.peak_memory, 22 * MIB, 48 * MIB);
}

static void cache_and_address_space_do_not_count(void **state) {
    Bench *bench = *state;
    const char *large = scratch_write(bench->scratch, "large", "");
    assert_int_equal(truncate(large, 96 * MIB), 0);
    // Reading a hole fills the page cache, unless the scratch folder is itself memory.
    struct statfs disk;
    if (statfs(large, &disk) == 0 && disk.f_type == TMPFS_MAGIC)
        skip();
    bench_lend(bench, "large", large);
    assert_string_equal(bench_output(bench, "$M read_mapped ../lent/large && $M reserve 1024"), "");
}

static void a_full_disk_is_reported_though_the_program_exits(void **state) {
    Bench *bench = *state;
    bench->policy.memory = 128 * MIB;
    assert_ends(bench, "head -c 12M /dev/zero >file", SANDBOX_EXITED);
    assert_ends(bench, "$M flood 20 >file", SANDBOX_DISK_LIMIT);
    assert_ends(bench, "$M flood 40 >$TMPDIR/file", SANDBOX_DISK_LIMIT);
    assert_ends(bench, "$M flood 8 >../probe/file", SANDBOX_DISK_LIMIT);
}

static void too_many_files_fill_the_disk(void **state) {
    Bench *bench = *state;
    if (bench->policy.unsandboxed)
        skip(); // slow on a real disk
    bench->policy.memory = 256 * MIB;
    assert_ends(bench, "$M many_files 50100", SANDBOX_DISK_LIMIT);
}

static void output_and_logs_share_one_limit(void **state) {
    Bench *bench = *state;
    assert_int_equal(bench_run(bench, "$M flood 500"), SANDBOX_OUTPUT_LIMIT);
    assert_int_equal(bench->outcome.output.size, 64 * KIB);
    assert_ends(bench, "$M flood 20 >&2", SANDBOX_OUTPUT_LIMIT);
    assert_ends(bench, "$M flood 20 >../log/0; sleep 40", SANDBOX_OUTPUT_LIMIT);
    assert_ends(bench, "truncate -s 1T ../log/0", SANDBOX_OUTPUT_LIMIT);
    assert_ends(bench, "head -c 65535 /dev/zero; echo >../log/0", SANDBOX_EXITED);
    assert_ends(bench, "head -c 65535 /dev/zero; echo a >../log/0", SANDBOX_OUTPUT_LIMIT);
    assert_ends(bench, "for i in $(seq 100); do echo >../log/$i; done", SANDBOX_EXITED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(too_many_processes_end_the_command),
        BENCH_TEST(processes_up_to_the_limit_are_fine),
        BENCH_TEST(every_kind_of_memory_counts),
        BENCH_TEST(detached_segments_count_and_are_removed),
        BENCH_TEST(shared_memory_counts_once),
        BENCH_TEST(cache_and_address_space_do_not_count),
        BENCH_TEST(a_full_disk_is_reported_though_the_program_exits),
        BENCH_TEST(too_many_files_fill_the_disk),
        BENCH_TEST(output_and_logs_share_one_limit),
    };
    return bench_main(tests, COUNT_OF(tests), true);
}
