#include "grades/visibility.h"
#include "model/codec.h"
#include "sample.h"

#include "check.h"

#include <string.h>

static RunResult *add_run(Arena *arena, Grade *grade, const char *test, Verdict verdict) {
    RunResult *run = VEC_ADD(arena, &grade->tests.runs);
    *run = (RunResult){.test = test,
                       .label = "n=SECRET",
                       .ranks = 2,
                       .threads = 1,
                       .hidden = true,
                       .verdict = verdict,
                       .message = "got SECRET",
                       .seconds = 1};
    *VEC_ADD(arena, &run->params) = (Param){"n", "SECRET"};
    strings_add(arena, &run->warnings, "SECRET");
    *VEC_ADD(arena, &run->by_rank) = (RankOutput){0, RANK_DID_NOT, "SECRET", "SECRET"};
    return run;
}

static Grade sample_grade(Arena *arena) {
    Policy policy = sample_policy(arena);
    Terms terms = sample_terms(
        arena, &policy, &(Decision){.kind = DECISION_ADJUSTMENT, .points = -1, .basis = 5}, 1);
    GradedWork work = sample_work(arena, 5, DUE + 1);
    Grade grade = grade_under(&terms, &SAMPLE_STUDENT, &work, &(Circumstances){0});
    grade.team = "red";
    return grade;
}

static const char *as_seen(Arena *arena, const Grade *grade, Secrecy secrecy, bool for_team) {
    StudentView view =
        student_view(arena, grade, secrecy, &(Places){.course = "/srv/the course"}, for_team);
    SCOPED(json_dispose) json_t *json = grade_to_json(&view.grade);
    Buf text = {0};
    json_write(&text, json, 0);
    return buf_finish(&text, arena);
}

static void a_hidden_run_gives_only_its_verdict_until_it_is_released(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Grade grade = sample_grade(arena);
    grade.tests.message = add_run(arena, &grade, "large", VERDICT_WRONG_ANSWER)->message;
    add_run(arena, &grade, "large", VERDICT_SKIPPED);
    assert_null(strstr(as_seen(arena, &grade, (Secrecy){0}, false), "SECRET"));
    assert_contains(as_seen(arena, &grade, (Secrecy){0}, false), "large, 2 ranks, case 2");
    assert_contains(as_seen(arena, &grade, (Secrecy){.released = true}, false), "got SECRET");
    grade.tests.runs.items[0].result_only = true;
    assert_null(strstr(as_seen(arena, &grade, (Secrecy){.released = true}, false), "SECRET"));
}

static void hiding_a_test_takes_effect_without_grading(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Grade grade = sample_grade(arena);
    add_run(arena, &grade, "large", VERDICT_PASSED)->hidden = false;
    Task task = {.runs = {&(Run){.test = "large", .hidden = true}, 1, 1}};
    assert_contains(as_seen(arena, &grade, (Secrecy){0}, false), "SECRET");
    assert_null(strstr(as_seen(arena, &grade, (Secrecy){&task, false}, false), "SECRET"));
}

static void a_skip_that_the_plan_made_keeps_its_reason(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Grade grade = sample_grade(arena);
    RunResult *run = add_run(arena, &grade, "large", VERDICT_SKIPPED);
    run->message = "this test needs a real GPU";
    run->skipped_by_plan = true;
    assert_contains(as_seen(arena, &grade, (Secrecy){0}, false), "needs a real GPU");
}

static void faults_paths_and_staffs_names_stay_with_staff(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Grade grade = sample_grade(arena);
    grade.tests.verdict = VERDICT_INTERNAL_ERROR;
    grade.tests.message = "the reference says SECRET";
    notes_add(&grade.notes, arena, NOTE_STALE, "the host SECRET refused")->student_text =
        "it failed";
    notes_add(&grade.notes, arena, NOTE_ANSWER_GONE, "/srv/the course/repos/x is empty");
    const char *seen = as_seen(arena, &grade, (Secrecy){.released = true}, false);
    assert_null(strstr(seen, "SECRET"));
    assert_null(strstr(seen, "/srv"));
    assert_null(strstr(seen, "\"by\""));
    assert_contains(seen, "stale: it failed");
    assert_string_equal(grade.breakdown.items[2].by, "staff");
}

static void a_teams_view_has_nothing_of_one_member(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Grade grade = sample_grade(arena);
    assert_contains(as_seen(arena, &grade, (Secrecy){0}, false), "\"score\": 3.5,");
    const char *seen = as_seen(arena, &grade, (Secrecy){0}, true);
    assert_contains(seen, "\"score\": 5,");
    assert_contains(seen, "\"late\": false");
    assert_null(strstr(seen, "a reason"));
    assert_null(strstr(seen, SAMPLE_STUDENT.id));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_hidden_run_gives_only_its_verdict_until_it_is_released),
        SCRATCH_TEST(hiding_a_test_takes_effect_without_grading),
        SCRATCH_TEST(a_skip_that_the_plan_made_keeps_its_reason),
        SCRATCH_TEST(faults_paths_and_staffs_names_stay_with_staff),
        SCRATCH_TEST(a_teams_view_has_nothing_of_one_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
