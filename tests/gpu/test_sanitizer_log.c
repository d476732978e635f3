// Reads logs in compute-sanitizer's format, which needs no card.
#include "execute/observe.h"

#include "check.h"

static json_t *read_log(Scratch *scratch, const char *log) {
    Executable program = {0};
    strings_add(&scratch->arena, &program.student_names, "hw/answer.cu");
    strings_add(&scratch->arena, &program.scaffold_names, "head.cu");
    json_t *rank =
        json_pack("{sis[{sssi}]}", "status", 11, "events", "event", "crash", "signal", 11);
    observe_gpu_sanitizer(rank, &scratch->arena, &program, bytes_of(log));
    return rank;
}

static const json_t *first_event(const json_t *rank) {
    return json_array_get(json_object_get(rank, "events"), 0);
}

static void a_stray_access_in_a_helper_is_put_on_the_students_line(void **state) {
    SCOPED(json_dispose)
    json_t *rank = read_log(
        *state,
        "========= COMPUTE-SANITIZER\n"
        "========= Invalid __global__ write of size 4 bytes\n"
        "=========     at put(int *)+0x70 in head.cu:3\n"
        "=========     by thread (63,0,0) in block (0,0,0)\n"
        "=========     Access to 0x7f7962800100 is out of bounds\n"
        "=========     and is 1 bytes after the nearest allocation at 0x7f79 of size 256 bytes\n"
        "=========         Device Frame: fill(int *)+0x20 in /box/work/hw/answer.cu:11\n"
        "========= \n"
        "========= ERROR SUMMARY: 1 error\n");
    assert_string_equal(json_get_text(first_event(rank), "event"), "finding");
    assert_string_equal(json_get_text(first_event(rank), "where"), "answer.cu:11");
    assert_string_equal(json_get_text(first_event(rank), "text"),
                        "memcheck: Invalid __global__ write of size 4 bytes by thread (63,0,0) in "
                        "block (0,0,0); the address is out of bounds and is 1 bytes after the "
                        "nearest allocation of size 256 bytes");
}

static void a_race_has_two_lines(void **state) {
    SCOPED(json_dispose)
    json_t *rank = read_log(
        *state,
        "========= Error: Race reported between Write access at f(int *)+0xb0 in answer.cu:16\n"
        "=========     and Read access at f(int *)+0xc0 in answer.cu:17 [256 hazards]\n");
    assert_string_equal(json_get_text(first_event(rank), "where"), "answer.cu:16");
    assert_string_equal(json_get_text(json_object_get(first_event(rank), "other"), "where"),
                        "answer.cu:17");
}

static void a_race_within_a_warp_is_a_warning(void **state) {
    SCOPED(json_dispose)
    json_t *rank = read_log(
        *state,
        "========= Warning: Race reported between Read access at f()+0xb0 in answer.cu:9\n");
    assert_string_equal(json_get_text(first_event(rank), "event"), "warning");
}

static void unset_memory_and_divergent_barriers_are_findings(void **state) {
    static const char *const cases[][2] = {
        {"Uninitialized __global__ memory read of size 4 bytes", "initcheck: Uninitialized"},
        {"Barrier error detected. Divergent thread(s) in block", "synccheck: Barrier error"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scratch *scratch = *state;
        SCOPED(json_dispose)
        json_t *rank = read_log(scratch, arena_format(&scratch->arena,
                                                      "========= %s\n"
                                                      "=========     at f()+0x70 in answer.cu:3\n",
                                                      cases[i][0]));
        assert_string_equal(json_get_text(first_event(rank), "event"), "finding");
        assert_string_equal(json_get_text(first_event(rank), "where"), "answer.cu:3");
        assert_true(string_starts_with(json_get_text(first_event(rank), "text"), cases[i][1]));
    }
}

static void the_tools_own_failure_is_not_the_programs(void **state) {
    SCOPED(json_dispose) json_t *rank = read_log(*state, "========= Error: Device not supported\n");
    assert_string_equal(json_get_text(first_event(rank), "event"), "unobserved");
}

static void a_crash_on_the_host_stays_a_crash(void **state) {
    SCOPED(json_dispose)
    json_t *rank = read_log(*state, "========= Error: process didn't terminate successfully\n"
                                    "========= Target application returned an error\n");
    assert_string_equal(json_get_text(first_event(rank), "event"), "crash");
    assert_int_equal(json_get_integer(rank, "signal"), 11);
    assert_null(json_object_get(rank, "status"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_stray_access_in_a_helper_is_put_on_the_students_line),
        SCRATCH_TEST(a_race_has_two_lines),
        SCRATCH_TEST(a_race_within_a_warp_is_a_warning),
        SCRATCH_TEST(unset_memory_and_divergent_barriers_are_findings),
        SCRATCH_TEST(the_tools_own_failure_is_not_the_programs),
        SCRATCH_TEST(a_crash_on_the_host_stays_a_crash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
