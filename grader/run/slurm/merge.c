#include "slurm/shapes.h"

#include "judge/result.h"

#include <math.h>

// Shares are whole percents, and the sum must not be made of rounded points.
static double share_of(const json_t *run) {
    double points = json_get_number(run, "max_score");
    return points > 0 ? round(100 * json_get_number(run, "score") / points) / 100 : 0;
}

static json_t *run_from(json_t *part, size_t index) {
    json_t *run = json_deep_copy(json_array_get(json_object_get(part, "runs"), index));
    if (!json_get_bool(part, "ran"))
        json_object_set(run, "message", json_object_get(part, "message"));
    return run;
}

json_t *shapes_merge_results(const Task *task, const Shapes *shapes, json_t *const *parts) {
    if (shapes->count == 1)
        return json_incref(parts[0]);
    SCOPED(arena_dispose) Arena arena = {0};
    size_t *shape_of = arena_alloc(&arena, task->runs.count * sizeof *shape_of);
    Ruling *rulings = arena_alloc(&arena, task->runs.count * sizeof *rulings);
    for (size_t i = 0; i < shapes->count; i++)
        VEC_EACH (run, &shapes->items[i].runs)
            shape_of[*run] = i;
    json_t *runs = json_array(), *first = NULL;
    for (size_t i = 0; i < task->runs.count; i++) {
        json_t *part = parts[shape_of[i]], *run = run_from(part, i);
        json_array_append_new(runs, run);
        rulings[i] = (Ruling){.verdict = result_verdict(run),
                              .message = json_get_text(run, "message"),
                              .share = share_of(run),
                              .emulated = json_get_bool(run, "emulated")};
        if (!first && (rulings[i].verdict != VERDICT_SKIPPED || !json_get_bool(part, "ran")))
            first = part;
    }
    json_t *result = json_copy(first ? first : parts[0]);
    // The first build stands for the hand-in: if it failed, that is the result.
    if (json_get_bool(result, "ran")) {
        json_object_update_new(result, result_of_runs(task, rulings));
        json_object_set(result, "runs", runs);
    }
    json_decref(runs);
    return result;
}
