#include "kit/self_test.h"

#include "judge/result.h"

#include <math.h>

static void add_points(json_t *object, const char *key, double points) {
    double sum = json_get_number(object, key) + points;
    // A third and two thirds, each rounded, must still make a whole.
    json_put_number(object, key,
                    fabs(sum - round(sum)) < 1e-4 ? round(sum) : round(sum * 1e6) / 1e6);
}

static void mark_skipped(json_t *run, const char *message) {
    json_put_text(run, "verdict", verdict_name(VERDICT_SKIPPED));
    json_object_set_new(run, "score", json_null());
    json_put_text(run, "message", message);
}

static void add_absent_run(json_t *result, const char *test, double points, bool hidden,
                           const char *message) {
    json_t *run =
        json_pack("{sososisisis{}s[]sb}", "test", json_text(test), "label", json_text(test),
                  "ranks", 1, "threads", 1, "gpus", 0, "params", "warnings", "hidden", hidden);
    add_points(run, "max_score", points);
    add_points(result, "max_score", points);
    mark_skipped(run, message);
    if (!json_get_bool(result, "ran")) {
        json_object_set(run, "verdict", json_object_get(result, "verdict"));
        json_object_set(run, "score", json_object_get(result, "score"));
        json_put_text(run, "message", "not run");
    }
    json_array_append_new(json_put_array(result, "runs"), run);
}

static void take_back_passes(json_t *result, const char *test, const char *reason) {
    SCOPED(arena_dispose) Arena arena = {0};
    size_t index;
    json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run) {
        if (!string_equal(json_get_text(run, "test"), test) ||
            result_verdict(run) != VERDICT_PASSED)
            continue;
        add_points(result, "earned", -json_get_number(run, "score"));
        mark_skipped(run, arena_format(&arena, "no fault was found, but %s", reason));
    }
}

static void settle_again(json_t *result) {
    bool decided = false;
    size_t index;
    json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run) {
        if (!decided && result_verdict(run) != VERDICT_PASSED) {
            json_object_set(result, "verdict", json_object_get(run, "verdict"));
            json_object_set(result, "message", json_object_get(run, "message"));
            decided = true;
        }
        if (result_verdict(run) == VERDICT_SKIPPED) {
            json_put_bool(result, "complete", false);
            json_object_set_new(result, "score", json_null());
        }
    }
}

void self_test_add_gaps(json_t *result, const json_t *record) {
    SCOPED(arena_dispose) Arena arena = {0};
    size_t index;
    const json_t *gap;
    json_array_foreach (json_object_get(record, "gaps"), index, gap) {
        const char *test = json_get_text(gap, "test"), *reason = json_get_text(gap, "reason");
        reason = reason ? reason : "the kit cannot judge it";
        if (json_get_bool(gap, "runs"))
            take_back_passes(result, test, reason);
        else
            add_absent_run(result, test ? test : "a test", json_get_number(gap, "points"), false,
                           arena_format(&arena, "not in the kit: %s", reason));
    }
    if (json_get_number(record, "hidden_points") > 0)
        add_absent_run(result, "hidden tests", json_get_number(record, "hidden_points"), true,
                       "not in the kit");
    if (json_get_bool(result, "ran"))
        settle_again(result);
}

void self_test_count(json_t *result) {
    json_put_number(result, "hidden_points", 0);
    json_put_number(result, "skipped_points", 0);
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        if (result_verdict(run) == VERDICT_SKIPPED)
            add_points(result, json_get_bool(run, "hidden") ? "hidden_points" : "skipped_points",
                       json_get_number(run, "max_score"));
}

bool self_test_held(const json_t *result) {
    bool made = false;
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run) {
        Verdict verdict = result_verdict(run);
        if (verdict != VERDICT_PASSED && verdict != VERDICT_SKIPPED)
            return false;
        made = made || verdict == VERDICT_PASSED || json_object_get(run, "seconds");
    }
    return made;
}
