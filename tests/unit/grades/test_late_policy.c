#include "grades/moments.h"
#include "grades/price.h"
#include "sample.h"

#include "check.h"

#define assert_points(got, wanted) assert_float_equal((got), (wanted), 1e-6)

static Arena *arena_of(void **state) {
    return &((Scratch *)*state)->arena;
}

static Grade grade_at(Arena *arena, const Policy *policy, double points, int64_t time) {
    Terms terms = sample_terms(arena, policy, NULL, 0);
    GradedWork work = sample_work(arena, points, time);
    return grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){0});
}

static void a_day_that_has_begun_counts_and_may_have_25_hours(void **state) {
    static const struct {
        int64_t delay;
        double score;
        int days;
    } cases[] = {
        {0, 8, 0}, {1, 7.2, 1}, {25 * HOUR, 7.2, 1}, {25 * HOUR + 1, 6.4, 2}, {30 * DAY, 0, 30}};
    Policy policy = sample_policy(arena_of(state));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Grade grade = grade_at(arena_of(state), &policy, 8, DUE + cases[i].delay);
        assert_points(grade.earned, cases[i].score);
        assert_points(grade.tests.earned, 8);
        assert_int_equal(grade.late_days, cases[i].days);
        assert_int_equal(grade.late, cases[i].days > 0);
    }
}

static void grace_holds_at_every_step(void **state) {
    Policy policy = sample_policy(arena_of(state));
    policy.grace = 15 * MINUTE;
    assert_false(grade_at(arena_of(state), &policy, 10, DUE + 15 * MINUTE).late);
    assert_points(grade_at(arena_of(state), &policy, 10, DUE + 25 * HOUR + 15 * MINUTE).earned, 9);
    assert_points(grade_at(arena_of(state), &policy, 10, DUE + 25 * HOUR + 16 * MINUTE).earned, 8);
}

static void a_share_of_the_maximum_stops_at_zero(void **state) {
    Policy policy = sample_policy(arena_of(state));
    policy.of_maximum = true;
    assert_points(grade_at(arena_of(state), &policy, 5, DUE + 1).earned, 4);
    assert_points(grade_at(arena_of(state), &policy, 1, DUE + 4 * DAY).earned, 0);
}

static void late_days_are_spent_only_where_they_help(void **state) {
    Arena *arena = arena_of(state);
    Policy policy = sample_policy(arena);
    policy.late_days = 2;
    Grade covered = grade_at(arena, &policy, 10, DUE + 1),
          beyond = grade_at(arena, &policy, 10, DUE + 3 * DAY);
    assert_true(covered.earned == 10 && covered.late_days_used == 1);
    assert_true(beyond.earned == 9 && beyond.late_days_used == 2);
    assert_int_equal(grade_at(arena, &policy, 0, DUE + 1).late_days_used, 0);
    assert_int_equal(grade_at(arena, &policy, 10, DUE + 30 * DAY).late_days_used, 0);
    policy.late_days_here = 1;
    assert_int_equal(grade_at(arena, &policy, 10, DUE + 3 * DAY).late_days_used, 1);
}

static void earlier_tasks_use_late_days_unless_they_are_excused(void **state) {
    Arena *arena = arena_of(state);
    Policy policy = sample_policy(arena);
    policy.late_days = 1;
    GradedWork work = sample_work(arena, 10, DUE + 1);
    Terms earlier = sample_terms(arena, &policy, NULL, 0), terms = earlier;
    Terms excused = sample_terms(arena, &policy, &(Decision){.kind = DECISION_EXCUSAL}, 1);
    late_days_add(&terms.used_before, &excused, work.attempts.list.items);
    assert_points(grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){0}).earned, 10);
    late_days_add(&terms.used_before, &earlier, work.attempts.list.items);
    assert_points(grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){0}).earned, 9);
}

static void a_doubtful_time_is_provisional_only_if_the_price_differs(void **state) {
    Arena *arena = arena_of(state);
    Policy policy = sample_policy(arena);
    Terms terms = sample_terms(arena, &policy, NULL, 0);
    GradedWork work = sample_work(arena, 10, DUE + 1);
    work.attempts.list.items->dating.latest = DUE + HOUR;
    assert_false(grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){0}).provisional);
    work.attempts.list.items->dating.latest = DUE + 2 * DAY;
    Grade grade = grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){0});
    assert_true(grade.provisional && !grade.complete && notes_have(&grade.notes, NOTE_UNCERTAIN));
    assert_points(grade.earned, 9);
}

static void the_best_attempt_is_the_one_worth_most_after_its_penalty(void **state) {
    Arena *arena = arena_of(state);
    Policy policy = sample_policy(arena);
    Terms terms = sample_terms(arena, &policy, NULL, 0);
    Pricing pricing = pricing_of(&terms, 10);
    Attempts attempts = sample_work(arena, 10, DUE + 2 * DAY).attempts;
    *VEC_ADD(arena, &attempts.list) = sample_work(arena, 7, DUE).attempts.list.items[0];
    assert_int_equal(price_choose(&pricing, &attempts), 0);
    attempts.list.items[1].points = 8;
    assert_int_equal(price_choose(&pricing, &attempts), 1);
}

static void a_team_has_its_latest_extension_and_a_new_one_replaces_ones_own(void **state) {
    Arena *arena = arena_of(state);
    Policy policy = sample_policy(arena);
    policy.closes = DUE + 7 * DAY;
    Decision given[] = {{.kind = DECISION_EXTENSION, .date = DUE + 5 * DAY},
                        {.kind = DECISION_EXTENSION, .date = DUE + 3 * DAY, .student = "mate"},
                        {.kind = DECISION_EXTENSION, .date = DUE + DAY}};
    assert_int_equal(sample_terms(arena, &policy, given, 2).due, DUE + 5 * DAY);
    Terms terms = sample_terms(arena, &policy, given, 3);
    assert_int_equal(terms.due, DUE + 3 * DAY);
    assert_int_equal(terms.closes, DUE + 10 * DAY);
    given[1].undone = true;
    assert_int_equal(sample_terms(arena, &policy, given, 3).due, DUE + DAY);
}

static void adjustments_come_after_the_penalty_and_a_set_score_ends_all_doubt(void **state) {
    Arena *arena = arena_of(state);
    Policy policy = sample_policy(arena);
    *VEC_ADD(arena, &policy.rubric) = (RubricItem){"style", 2};
    Decision given[] = {{.kind = DECISION_ADJUSTMENT, .points = 1},
                        {.kind = DECISION_SCORE, .points = 3}};
    GradedWork work = sample_work(arena, 10, DUE + 1);
    Terms terms = sample_terms(arena, &policy, given, 1);
    Grade grade = grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){.superseded = true});
    assert_true(grade.earned == 10 && grade.max_score == 12 && !grade.complete && grade.outdated);
    terms = sample_terms(arena, &policy, given, 2);
    grade = grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){.superseded = true});
    assert_true(grade.earned == 3 && grade.complete);
}

static void moments_are_the_times_at_which_a_price_changes(void **state) {
    Policy policy = sample_policy(arena_of(state));
    policy.grace = MINUTE;
    policy.closes = DUE + 30 * HOUR;
    const int64_t wanted[] = {DUE, DUE + MINUTE, DUE + 25 * HOUR + MINUTE, DUE + 30 * HOUR, 0};
    int64_t moment = 0;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        moment = moment_after(&policy, &(Decisions){0}, moment);
        assert_int_equal(moment, wanted[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_day_that_has_begun_counts_and_may_have_25_hours),
        SCRATCH_TEST(grace_holds_at_every_step),
        SCRATCH_TEST(a_share_of_the_maximum_stops_at_zero),
        SCRATCH_TEST(late_days_are_spent_only_where_they_help),
        SCRATCH_TEST(earlier_tasks_use_late_days_unless_they_are_excused),
        SCRATCH_TEST(a_doubtful_time_is_provisional_only_if_the_price_differs),
        SCRATCH_TEST(the_best_attempt_is_the_one_worth_most_after_its_penalty),
        SCRATCH_TEST(a_team_has_its_latest_extension_and_a_new_one_replaces_ones_own),
        SCRATCH_TEST(adjustments_come_after_the_penalty_and_a_set_score_ends_all_doubt),
        SCRATCH_TEST(moments_are_the_times_at_which_a_price_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
