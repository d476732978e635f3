#include "kit/self_test.h"

#include <math.h>

// A third and two thirds, each rounded, must still make a whole.
static void add_points(double *sum, double points) {
    *sum += points;
    *sum = points_rounded(fabs(*sum - round(*sum)) < 1e-4 ? round(*sum) : *sum);
}

static void add_absent_run(Result *result, Arena *arena, const char *test, double points,
                           bool hidden, bool extra, const char *message) {
    RunResult *run = VEC_ADD(arena, &result->runs);
    *run = (RunResult){.test = test,
                       .label = test,
                       .ranks = 1,
                       .threads = 1,
                       .hidden = hidden,
                       .extra = extra,
                       .verdict = result->ran ? VERDICT_SKIPPED : result->verdict,
                       .message = result->ran ? message : "not run",
                       .seconds = -1};
    add_points(&run->max_score, points);
    add_points(&result->max_score, extra ? 0 : points);
}

static void take_back_passes(Result *result, Arena *arena, const char *test, const char *reason) {
    VEC_EACH (run, &result->runs) {
        if (!string_equal(run->test, test) || (run->verdict != VERDICT_PASSED && run->earned <= 0))
            continue;
        // Partial credit is not known either, as the missing expectation may take it away.
        add_points(&result->earned, -run->earned);
        run->earned = 0;
        if (run->verdict != VERDICT_PASSED)
            continue;
        run->verdict = VERDICT_SKIPPED;
        run->message = arena_format(arena, "no fault was found, but %s", reason);
    }
}

void self_test_add_gaps(Result *result, Arena *arena, const json_t *record) {
    size_t index;
    const json_t *gap;
    json_array_foreach (json_object_get(record, "gaps"), index, gap) {
        const char *test = json_get_text(gap, "test"), *reason = json_get_text(gap, "reason");
        reason = reason ? reason : "the kit cannot judge it";
        if (json_get_bool(gap, "runs"))
            take_back_passes(result, arena, test, reason);
        else
            add_absent_run(result, arena, arena_strdup(arena, test ? test : "a test"),
                           json_get_number(gap, "points"), false, json_get_bool(gap, "extra"),
                           arena_format(arena, "not in the kit: %s", reason));
    }
    if (json_get_number(record, "hidden_points") > 0)
        add_absent_run(result, arena, "hidden tests", json_get_number(record, "hidden_points"),
                       true, false, "not in the kit");
    const RunResult *decisive = result_decisive_run(result);
    if (result->ran && decisive) {
        result->verdict = decisive->verdict;
        result->message = decisive->message;
        result->complete = !result_unjudged_run(result);
    }
}

Untested self_test_count(const Result *result) {
    Untested untested = {.counted = true};
    VEC_EACH (run, &result->runs)
        if (run->verdict == VERDICT_SKIPPED && !run->extra)
            add_points(run->hidden ? &untested.hidden : &untested.skipped, run->max_score);
    return untested;
}

bool self_test_held(const Result *result) {
    bool made = false;
    VEC_EACH (run, &result->runs) {
        if (run_is_failure(run) || run->verdict == VERDICT_INTERNAL_ERROR)
            return false;
        made = made || run->verdict == VERDICT_PASSED || run->seconds >= 0;
    }
    return made;
}
