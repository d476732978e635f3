#include "store/decisions.h"
#include "store/history.h"
#include "store/query.h"
#include "store/records.h"
#include "store/releases.h"
#include "store/results.h"

#include "check.h"

#include <float.h>

#define OPEN_STORE(state)                                                                          \
    Scratch *scratch = *(state);                                                                   \
    Arena *arena = &scratch->arena;                                                                \
    Error *error = &scratch->error;                                                                \
    SCOPED(store_dispose) Store store;                                                             \
    assert_ok(store_open(&store, arena, scratch->folder, STORE_DURABLE, error), error)

static const char *text_of(Arena *arena, const GradedWork *work) {
    SCOPED(json_dispose) json_t *json = graded_work_to_json(work);
    Buf text = {0};
    json_write(&text, json, JSON_COMPACT);
    return buf_finish(&text, arena);
}

static GradedWork full_work(Arena *arena) {
    static const Verdict verdicts[] = {VERDICT_PASSED, VERDICT_TIMEOUT, VERDICT_FLAKY,
                                       VERDICT_SKIPPED};
    GradedWork work = {.tests = {.task = "task",
                                 .verdict = VERDICT_TIMEOUT,
                                 .message = "Ü\n",
                                 .earned = 0.333333,
                                 .max_score = 4,
                                 .ran = true,
                                 .unsandboxed = true},
                       .receipt = {"own", "commit", "fixed", "hw/2", "work", 1700000000, -86400,
                                   400000000000, true, true, DATED_BY_STAFF, 3}};
    for (size_t i = 0; i < COUNT_OF(verdicts); i++) {
        RunResult *run = VEC_ADD(arena, &work.tests.runs);
        *run = (RunResult){.test = "t",
                           .label = "t, n=1",
                           .ranks = 2,
                           .verdict = verdicts[i],
                           .max_score = 1,
                           .message = "m",
                           .seconds = (double)i - 1,
                           .skipped_by_plan = verdicts[i] == VERDICT_SKIPPED,
                           .provenance.run = digest_of(bytes_of("run"))};
        *VEC_ADD(arena, &run->params) = (Param){"n", "1"};
        strings_add(arena, &run->warnings, "w");
    }
    notes_add(&work.notes, arena, NOTE_STALE, "for staff")->student_text = "for students";
    *VEC_ADD(arena, &work.attempts.list) = (Attempt){{5, 9, DATED_BY_MARK, 2}, 1.5, true, false, 7};
    return work;
}

static void a_result_comes_back_whole(void **state) {
    OPEN_STORE(state);
    GradedWork work = full_work(arena);
    const GradedWork *read;
    Basis basis;
    assert_ok(results_put(&store, "task", "one", (Basis){3, 2, 1}, &work, error), error);
    assert_ok(results_last_in_full(&read, &basis, arena, &store, "task", "one", error), error);
    assert_string_equal(text_of(arena, read), text_of(arena, &work));
    assert_true(basis.pass == 3 && basis.pick == 2 && basis.fetch == 1);
    assert_true(read->receipt.committed == -86400 && read->receipt.handed_in == 400000000000);
    assert_string_equal(read->notes.items[0].student_text, "for students");
    assert_true(read->notes.items[0].kind == NOTE_STALE &&
                read->tests.runs.items[3].skipped_by_plan);
    assert_ok(results_last_in_full(&read, &basis, arena, &store, "task", "other", error), error);
    assert_null(read);
}

static void a_summary_has_all_but_the_provenance(void **state) {
    OPEN_STORE(state);
    GradedWork work = full_work(arena);
    const GradedWork *read;
    Basis basis;
    work.tests.runs.items[0].hidden = work.tests.runs.items[0].shared_gpu = true;
    work.tests.runs.items[1].result_only = work.tests.runs.items[2].emulated = true;
    assert_ok(results_put(&store, "task", "one", (Basis){1, 0, 0}, &work, error), error);
    assert_ok(results_last(&read, &basis, arena, &store, "task", "one", error), error);
    VEC_EACH (run, &work.tests.runs)
        run->provenance = (Provenance){0};
    assert_string_equal(text_of(arena, read), text_of(arena, &work));
}

static void enrol(Scratch *scratch, Store *store, const char *team_of_two) {
    Class class = {.roster_path = "roster", .course_path = "course"};
    *VEC_ADD(&scratch->arena, &class.members) =
        (Member){"one", "", "", "repo", NULL, "red", NULL, NULL};
    *VEC_ADD(&scratch->arena, &class.members) =
        (Member){"two", "", "", "repo", NULL, team_of_two, NULL, NULL};
    assert_ok(records_begin_pass(&class, store, "task", "staff", &scratch->error), &scratch->error);
}

static void only_a_result_that_differs_is_added(void **state) {
    OPEN_STORE(state);
    GradedWork work = full_work(arena);
    History history;
    for (int pass = 1; pass <= 3; pass++) {
        enrol(scratch, &store, NULL);
        work.tests.earned = pass == 3;
        assert_ok(results_put(&store, "task", "one", (Basis){pass, 0, 0}, &work, error), error);
    }
    assert_ok(history_of(&history, arena, &store, "task", "one", error), error);
    assert_int_equal(history.count, 2);
    assert_true(history.items[0].work->tests.earned == 0 &&
                history.items[1].work->tests.earned == 1);
}

static size_t count_decisions(Scratch *scratch, Store *store, const char *student,
                              DecisionKind kind) {
    Decisions decisions;
    size_t count = 0;
    assert_ok(decisions_of(&decisions, &scratch->arena, store, "task", student, &scratch->error),
              &scratch->error);
    VEC_EACH (decision, &decisions)
        count += decision->kind == kind && !decision->undone;
    return count;
}

static void a_team_shares_the_decisions_about_its_work(void **state) {
    OPEN_STORE(state);
    enrol(scratch, &store, "red");
    Decision made[] = {{.kind = DECISION_EXTENSION},
                       {.kind = DECISION_ADJUSTMENT},
                       {.kind = DECISION_MARK},
                       {.kind = DECISION_UNDO, .undoes = 1}};
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        assert_int_equal(count_decisions(scratch, &store, "two", DECISION_EXTENSION), i > 0);
        made[i].student = "one";
        made[i].user = made[i].reason = "sample";
        assert_ok(decisions_add(&made[i], &store, "task", error), error);
    }
    assert_int_equal(count_decisions(scratch, &store, "two", DECISION_EXTENSION), 0);
    assert_int_equal(count_decisions(scratch, &store, "two", DECISION_ADJUSTMENT), 0);
    assert_int_equal(count_decisions(scratch, &store, "two", DECISION_MARK), 1);
    enrol(scratch, &store, "blue");
    assert_int_equal(count_decisions(scratch, &store, "two", DECISION_MARK), 0);
    assert_int_equal(count_decisions(scratch, &store, "one", DECISION_MARK), 1);
}

static void a_previews_fetch_makes_no_result_out_of_date(void **state) {
    OPEN_STORE(state);
    FetchRecord fetch = {.location = "repo", .time = 5, .snapshot = "new", .marked = MARKED_LATE};
    FetchRecords read;
    bool newer;
    for (fetch.pass = 0; fetch.pass <= 1; fetch.pass++) {
        assert_ok(records_add_fetch(&store, "task", "one", &fetch, error), error);
        assert_ok(results_have_newer_work(&newer, &store, "task", "one", (Basis){0}, error), error);
        assert_int_equal(newer, fetch.pass);
    }
    assert_ok(records_fetches(&read, arena, &store, "task", "one", error), error);
    assert_true(read.count == 2 && read.items[1].outcome == FETCH_OK &&
                read.items[1].marked == MARKED_LATE);
}

static void the_last_word_on_a_release_counts(void **state) {
    OPEN_STORE(state);
    int64_t one = 0, two = 0;
    assert_ok(releases_set(&store, "task", NULL, true, "staff", NULL, error), error);
    assert_ok(releases_set(&store, "task", "two", false, "staff", NULL, error), error);
    assert_ok(releases_time(&one, &store, "task", "one", error) &&
                  releases_time(&two, &store, "task", "two", error),
              error);
    assert_true(one && !two);
}

static const char *migrated(Scratch *scratch, Store *store, const char *old) {
    migration_add_functions(store);
    Query query = query_start(store, "SELECT result_in_format_4(?)");
    query_text(&query, old);
    const char *text = query_next(&query) ? query_get_text(&query, &scratch->arena, 0) : NULL;
    assert_ok(query_finish(&query, &scratch->error), &scratch->error);
    return text;
}

// Or grading it again would add a result to the history.
static void a_migrated_result_is_as_a_new_one_would_be(void **state) {
    OPEN_STORE(state);
    GradedWork work = full_work(arena);
    work.notes.items[0] = (Note){NOTE_STALE, "graded then, because the last fetch gave: 500", NULL};
    work.tests.runs.items[3].skipped_by_plan = false;
    const char *old = text_of(arena, &work);
    work.notes.items[0].student_text = "graded then, because the last fetch failed";
    work.tests.runs.items[3].skipped_by_plan = true;
    assert_string_equal(migrated(scratch, &store, old), text_of(arena, &work));
    assert_string_equal(migrated(scratch, &store, "{damaged"), "{damaged");
}

static void an_old_skip_that_the_program_caused_stays_secret(void **state) {
    OPEN_STORE(state);
    GradedWork work = full_work(arena);
    work.notes.count = 0;
    work.tests.runs.items[3].skipped_by_plan = false;
    work.tests.runs.items[3].message =
        "CUDA on the CPU does not support SECRET; this needs a real GPU";
    assert_string_equal(migrated(scratch, &store, text_of(arena, &work)), text_of(arena, &work));
}

static void evidence_that_cannot_be_read_back_is_a_fault_and_not_absent(void **state) {
    OPEN_STORE(state);
    SCOPED(evidence_dispose) Evidence put = evidence_new();
    SCOPED(evidence_dispose) Evidence found = {0};
    Digest key = digest_of(bytes_of("job"));
    json_object_set_new(put.facts, "amount", json_real(DBL_MAX));
    assert_ok(store_put_evidence(&store, &key, &put, error), error);
    assert_ok(store_find_evidence(&found, &store, &key, error), error);
    assert_non_null(evidence_fault(&found));
    assert_string_equal(evidence_fault(&found), "a job's record cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(evidence_that_cannot_be_read_back_is_a_fault_and_not_absent),
        SCRATCH_TEST(a_result_comes_back_whole),
        SCRATCH_TEST(a_summary_has_all_but_the_provenance),
        SCRATCH_TEST(only_a_result_that_differs_is_added),
        SCRATCH_TEST(a_team_shares_the_decisions_about_its_work),
        SCRATCH_TEST(a_previews_fetch_makes_no_result_out_of_date),
        SCRATCH_TEST(the_last_word_on_a_release_counts),
        SCRATCH_TEST(a_migrated_result_is_as_a_new_one_would_be),
        SCRATCH_TEST(an_old_skip_that_the_program_caused_stays_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
