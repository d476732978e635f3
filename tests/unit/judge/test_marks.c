#include "judge/judge.h"
#include "judge/result.h"

#include "check.h"

static Ruling timed(Arena *arena, SpeedMeasure by, double seconds, double yardstick) {
    SpeedMark slower[] = {{1.2, 1}, {2, 0.5}, {4, 0}}, faster[] = {{0.25, 0}, {0.75, 1}};
    Speed speed = {.by = by, .scale = {slower, COUNT_OF(slower), 0}};
    if (by != SPEED_BY_REFERENCE) {
        speed.scale.items = faster;
        speed.scale.count = COUNT_OF(faster);
    }
    Run run = {.test = "sample", .ranks = 2, .threads = 2, .speed = &speed};
    SCOPED(evidence_dispose)
    Evidence evidence = {.facts = json_pack("{s{sfsf}}", "timing", "seconds", seconds,
                                            "yardstick_seconds", yardstick)};
    Ruling right = ruling_passed();
    return judge_timed_run(arena, &run, &evidence, &right);
}

static Ruling against_serial(Arena *arena, bool on_gpu, double seconds, double reference,
                             double serial) {
    SpeedMark marks[] = {{10, 0}, {50, 1}};
    Speed speed = {.by = SPEED_BY_SERIAL, .scale = {marks, COUNT_OF(marks), 0}};
    Run run = {.test = "sample", .ranks = 1, .threads = 1, .speed = &speed};
    SCOPED(evidence_dispose)
    Evidence evidence = {.facts = json_pack("{s{sfsfsfsb}}", "timing", "serial_seconds", serial,
                                            "seconds", seconds, "yardstick_seconds", reference,
                                            "on_gpu", on_gpu)};
    Ruling right = ruling_passed();
    return judge_timed_run(arena, &run, &evidence, &right);
}

static void a_gpu_is_set_against_the_serial_time_to_the_millisecond(void **state) {
    Ruling ruling = against_serial(&((Scratch *)*state)->arena, true, 0.004, 0.001, 0.12);
    assert_float_equal(ruling.share, 0.5, 1e-9);
    assert_contains(
        ruling.message,
        "a speed-up of 30.00 over the serial program (4.000 ms of GPU time against 0.120 s)");
}

static void a_speed_up_that_the_reference_misses_marks_nobody_down(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    assert_int_equal(against_serial(arena, false, 1, 0.5, 30).verdict, VERDICT_TOO_SLOW);
    assert_int_equal(against_serial(arena, false, 1, 0.7, 30).verdict, VERDICT_INTERNAL_ERROR);
    assert_int_equal(against_serial(arena, false, 0.5, 0.7, 30).verdict, VERDICT_PASSED);
    assert_contains(against_serial(arena, true, 0.004, 0.0002, 0.04).message, "too little to time");
}

static void shares_follow_the_scale_and_stay_level_beyond_it(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    const double cases[][2] = {{-0.01, 1}, {1.2, 1}, {1.6, 0.75}, {2, 0.5}, {3, 0.25}, {9, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Ruling ruling = timed(arena, SPEED_BY_REFERENCE, cases[i][0], 1);
        assert_float_equal(ruling.share, cases[i][1], 1e-9);
        assert_int_equal(ruling.verdict, cases[i][1] == 1 ? VERDICT_PASSED : VERDICT_TOO_SLOW);
    }
}

static void efficiency_is_the_speed_up_for_each_core(void **state) {
    Ruling ruling = timed(&((Scratch *)*state)->arena, SPEED_BY_EFFICIENCY, 1, 2);
    assert_float_equal(ruling.share, 0.5, 1e-9);
    assert_contains(ruling.message, "an efficiency of 0.50, from a speed-up of 2.00 on 4 cores");
}

static void a_reference_too_quick_to_time_marks_nobody_down(void **state) {
    Ruling ruling = timed(&((Scratch *)*state)->arena, SPEED_BY_REFERENCE, 1, 0.004);
    assert_int_equal(ruling.verdict, VERDICT_INTERNAL_ERROR);
}

static void a_repeat_that_we_failed_is_not_flakiness(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Ruling repeats[] = {ruling_passed(), ruling_passed(),
                        ruling_of(arena, VERDICT_DEADLOCK, "stuck"),
                        ruling_of(arena, VERDICT_INTERNAL_ERROR, "ours")};
    assert_int_equal(judge_repeats(arena, repeats, 2).verdict, VERDICT_PASSED);
    assert_int_equal(judge_repeats(arena, repeats, 4).verdict, VERDICT_INTERNAL_ERROR);
    Ruling flaky = judge_repeats(arena, repeats, 3);
    assert_int_equal(flaky.verdict, VERDICT_FLAKY);
    assert_contains(flaky.message, "of 3 runs, 2 passed, 1 deadlock\nwith timing seed 2: stuck");
}

static void thirds_add_up_and_an_open_run_leaves_the_score_null(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Run third = {.test = "sample", .label = "sample", .points = 10.0 / 3};
    Run runs[] = {third, third, third};
    Task task = {.name = "sample", .runs = {runs, COUNT_OF(runs), 0}, .max_score = 10};
    Ruling rulings[] = {ruling_passed(), ruling_passed(), ruling_passed()};
    Result whole = result_of_runs(arena, &task, rulings);
    assert_true(whole.complete && whole.earned == 10);

    rulings[1] = ruling_of(arena, VERDICT_SKIPPED, "no hardware");
    rulings[2] = ruling_of(arena, VERDICT_WRONG_ANSWER, "row 1");
    Result part = result_of_runs(arena, &task, rulings);
    assert_false(part.complete);
    assert_float_equal(part.earned, 10.0 / 3, 1e-5);
    assert_int_equal(part.max_score, 10);
    assert_int_equal(part.verdict, VERDICT_SKIPPED);
    assert_true(result_has_failure(&part));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(shares_follow_the_scale_and_stay_level_beyond_it),
        SCRATCH_TEST(a_gpu_is_set_against_the_serial_time_to_the_millisecond),
        SCRATCH_TEST(a_speed_up_that_the_reference_misses_marks_nobody_down),
        SCRATCH_TEST(efficiency_is_the_speed_up_for_each_core),
        SCRATCH_TEST(a_reference_too_quick_to_time_marks_nobody_down),
        SCRATCH_TEST(a_repeat_that_we_failed_is_not_flakiness),
        SCRATCH_TEST(thirds_add_up_and_an_open_run_leaves_the_score_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
