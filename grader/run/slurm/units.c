#include "slurm/cluster_batch.h"

#include "assess/attempt.h"
#include "judge/result.h"
#include "slurm/memo.h"

static bool deliver(ClusterBatch *cluster_batch, size_t item, json_t *result, Error *error) {
    SCOPED(json_dispose) json_t *own = json_deep_copy(result);
    cluster_batch->progress.done++;
    return cluster_batch->batch->take(item, own, cluster_batch->batch->context, error);
}

static Unit *find(const ClusterBatch *cluster_batch, const char *key) {
    const json_t *number = json_object_get(cluster_batch->unit_numbers, key);
    return number ? cluster_batch->units.items[json_integer_value(number)] : NULL;
}

Unit *unit_find_open(const ClusterBatch *cluster_batch, const char *key) {
    Unit *unit = find(cluster_batch, key);
    return unit && !unit->settled ? unit : NULL;
}

static HandIn *add_hand_in(ClusterBatch *cluster_batch, const Submission *submission,
                           const Spliced *tree) {
    Arena *arena = &cluster_batch->arena;
    HandIn *hand_in = arena_alloc(arena, sizeof *hand_in);
    hand_in->open = cluster_batch->shapes.count;
    hand_in->parts = arena_alloc(arena, hand_in->open * sizeof(json_t *));
    for (size_t shape = 0; shape < cluster_batch->shapes.count; shape++) {
        Unit *unit = arena_alloc(arena, sizeof *unit);
        *unit = (Unit){.ordered = {memo_unit(&cluster_batch->frozen_task, shape, tree),
                                   memo_lineage(cluster_batch->plan->task->name, shape, tree),
                                   *submission},
                       .shape = shape,
                       .hand_in = hand_in};
        json_put_integer(cluster_batch->unit_numbers, unit->ordered.key.hex,
                         (int64_t)cluster_batch->units.count);
        *VEC_ADD(arena, &cluster_batch->units) = unit;
    }
    return hand_in;
}

bool units_add_item(ClusterBatch *cluster_batch, size_t item, Error *error) {
    const Submission *submission = &cluster_batch->batch->items[item];
    SCOPED(assessment_dispose) Assessment assessment = {.plan = cluster_batch->plan};
    attempt_splice(&assessment, cluster_batch->store->objects, &submission->snapshot,
                   submission->within);
    if (assessment.result || assessment.tree.status != SPLICE_READY) {
        // What cannot be spliced asks for no job, so its scheduler needs no machine.
        assessment_advance(&assessment, &(Scheduler){0});
        return deliver(cluster_batch, item, assessment.result, error);
    }
    const Unit *twin =
        find(cluster_batch, memo_unit(&cluster_batch->frozen_task, 0, &assessment.tree).hex);
    HandIn *hand_in =
        twin ? twin->hand_in : add_hand_in(cluster_batch, submission, &assessment.tree);
    *VEC_ADD(&cluster_batch->arena, &hand_in->items) = item;
    return true;
}

bool unit_settle(ClusterBatch *cluster_batch, Unit *unit, json_t *result, Error *error) {
    HandIn *hand_in = unit->hand_in;
    unit->settled = true;
    hand_in->parts[unit->shape] = json_incref(result);
    if (--hand_in->open)
        return true;
    SCOPED(json_dispose)
    json_t *whole =
        shapes_merge_results(cluster_batch->plan->task, &cluster_batch->shapes, hand_in->parts);
    for (size_t shape = 0; shape < cluster_batch->shapes.count; shape++) {
        json_decref(hand_in->parts[shape]);
        hand_in->parts[shape] = NULL;
    }
    VEC_EACH (item, &hand_in->items)
        if (!deliver(cluster_batch, *item, whole, error))
            return false;
    return true;
}

bool unit_settle_as(ClusterBatch *cluster_batch, Unit *unit, Verdict verdict, const char *message,
                    Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Task *task = cluster_batch->plan->task;
    Ruling *rulings = arena_alloc(&arena, task->runs.count * sizeof *rulings);
    for (size_t i = 0; i < task->runs.count; i++)
        rulings[i] = (Ruling){.verdict = verdict, .message = message};
    SCOPED(json_dispose) json_t *result = result_of_runs(task, rulings);
    return unit_settle(cluster_batch, unit, result, error);
}

bool unit_recall(ClusterBatch *cluster_batch, Unit *unit, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    const char *obstacle = cluster_batch->shapes.items[unit->shape].obstacle;
    if (obstacle)
        return unit_settle_as(cluster_batch, unit, VERDICT_SKIPPED, obstacle, error);
    return memo_find_result(&result, cluster_batch->store, &unit->ordered.key, error) &&
           (!result || unit_settle(cluster_batch, unit, result, error));
}
