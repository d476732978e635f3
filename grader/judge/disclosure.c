// What a student may read of a result.
#include "judge/result.h"

#include "base/text.h"
#include "judge/facts.h"

static bool same_count(const json_t *left, const json_t *right, const char *key) {
    return json_get_integer(left, key) == json_get_integer(right, key);
}

static bool same_test(const json_t *left, const json_t *right) {
    return string_equal(json_get_text(left, "test"), json_get_text(right, "test"));
}

static bool same_shape(const json_t *left, const json_t *right) {
    return same_test(left, right) && same_count(left, right, "ranks") &&
           same_count(left, right, "threads") && same_count(left, right, "gpus");
}

// The end of the runs from `first` on that are alike. A test's runs lie together, and within them
// those of one shape.
static size_t end_of_like(const json_t *runs, size_t first,
                          bool (*alike)(const json_t *, const json_t *)) {
    size_t end = first + 1;
    while (end < json_array_size(runs) &&
           alike(json_array_get(runs, first), json_array_get(runs, end)))
        end++;
    return end;
}

static void add_count(Buf *label, const json_t *run, const char *key, const char *noun) {
    size_t count = (size_t)json_get_integer(run, key);
    buf_format(label, ", %zu %s%s", count, noun, text_plural(count));
}

// Runs that differ only in their parameters are numbered, which gives no value away.
static void relabel(json_t *run, size_t number, size_t cases) {
    SCOPED(buf_dispose) Buf label = {0};
    int64_t gpus = json_get_integer(run, "gpus");
    buf_add_text(&label, json_get_text(run, "test"));
    if (json_get_integer(run, "ranks") > 1)
        add_count(&label, run, "ranks", "rank");
    if (json_get_integer(run, "threads") > 1)
        add_count(&label, run, "threads", "thread");
    if (gpus && gpus != json_get_integer(run, "ranks"))
        add_count(&label, run, "gpus", "GPU");
    if (cases > 1)
        buf_format(&label, ", case %zu", number);
    json_put_text(run, "label", buf_text(&label));
}

// The plan's reasons are about the machine. The others depend on the input, and may quote it.
static bool was_skipped_by_plan(const json_t *run) {
    const char *message = json_get_text(run, "message");
    return result_verdict(run) == VERDICT_SKIPPED && message &&
           !strstr(message, SKIP_UNSUPPORTED) && !strstr(message, SKIP_MEMORY) &&
           !strstr(message, SKIP_SPAWN);
}

static void withhold(json_t *run) {
    SCOPED(arena_dispose) Arena arena = {0};
    Verdict verdict = result_verdict(run);
    if (!was_skipped_by_plan(run))
        json_put_text(run, "message",
                      verdict == VERDICT_PASSED
                          ? ""
                          : arena_format(&arena, "%s in a hidden test", verdict_words(verdict)));
    json_put_bool(run, "hidden", true);
    json_object_clear(json_object_get(run, "params"));
    json_array_clear(json_object_get(run, "warnings"));
    json_object_del(run, "seconds");
    json_object_del(run, "by_rank");
    provenance_remove(run);
}

bool result_is_withheld(const json_t *run, const Task *task, bool released) {
    bool hidden = json_get_bool(run, "hidden"), for_good = json_get_bool(run, "result_only");
    for (size_t i = 0; task && i < task->runs.count; i++) {
        const Run *present = &task->runs.items[i];
        if (string_equal(present->test, json_get_text(run, "test")))
            return for_good || present->result_only || (!released && (hidden || present->hidden));
    }
    return for_good || (hidden && !released);
}

static void withhold_test(const json_t *runs, size_t first, size_t end) {
    for (size_t shape_end; first < end; first = shape_end) {
        shape_end = end_of_like(runs, first, same_shape);
        for (size_t i = first; i < shape_end; i++) {
            withhold(json_array_get(runs, i));
            relabel(json_array_get(runs, i), i - first + 1, shape_end - first);
        }
    }
}

void result_disclose(json_t *result, const Task *task, bool released) {
    const json_t *runs = json_object_get(result, "runs");
    bool decided = !json_get_bool(result, "ran");
    for (size_t first = 0, end; first < json_array_size(runs); first = end) {
        end = end_of_like(runs, first, same_test);
        bool withheld = result_is_withheld(json_array_get(runs, first), task, released);
        if (withheld)
            withhold_test(runs, first, end);
        for (size_t i = first; i < end && !decided; i++) {
            const json_t *run = json_array_get(runs, i);
            decided = result_verdict(run) != VERDICT_PASSED;
            if (decided && withheld)
                json_object_set(result, "message", json_object_get(run, "message"));
        }
    }
}

void result_hide(json_t *result) {
    result_disclose(result, NULL, false);
}
