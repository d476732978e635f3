#include "slurm/cluster_batch.h"

#include "assess/assessment.h"
#include "judge/result.h"
#include "model/codec.h"
#include "slurm/memo.h"

static bool deliver(ClusterBatch *cluster_batch, size_t item, const Result *result, Error *error) {

    cluster_batch->progress.done++;
    return cluster_batch->batch->take(item, result, cluster_batch->batch->context, error);
}

static Unit *find(const ClusterBatch *cluster_batch, const char *key) {
    size_t number = map_get(&cluster_batch->unit_numbers, key);
    return number ? cluster_batch->units.items[number - 1] : NULL;
}

Unit *unit_find_unsettled(const ClusterBatch *cluster_batch, const char *key) {
    Unit *unit = find(cluster_batch, key);
    return unit && !unit->settled ? unit : NULL;
}

static DistinctWork *add_work(ClusterBatch *cluster_batch, const HandIn *hand_in,
                              const Spliced *tree) {
    Arena *arena = &cluster_batch->arena;
    DistinctWork *work = arena_alloc(arena, sizeof *work);
    work->unsettled = cluster_batch->shapes.count;
    work->parts = arena_alloc(arena, work->unsettled * sizeof(Result));
    for (size_t shape = 0; shape < cluster_batch->shapes.count; shape++) {
        Unit *unit = arena_alloc(arena, sizeof *unit);
        *unit = (Unit){.ordered = {memo_unit(&cluster_batch->frozen_task, shape, tree),
                                   memo_lineage(cluster_batch->plan->task->name, shape, tree),
                                   *hand_in},
                       .shape = shape,
                       .work = work};
        map_put(&cluster_batch->unit_numbers, unit->ordered.key.hex,
                cluster_batch->units.count + 1);
        *VEC_ADD(arena, &cluster_batch->units) = unit;
    }
    return work;
}

bool units_add_item(ClusterBatch *cluster_batch, size_t item, Error *error) {
    const HandIn *hand_in = &cluster_batch->batch->items[item];
    SCOPED(assessment_dispose) Assessment assessment = {.plan = cluster_batch->plan};
    assessment_splice(&assessment, cluster_batch->store->objects, &hand_in->snapshot,
                      hand_in->within);
    if (assessment.done || assessment.tree.status != SPLICE_READY) {
        // What cannot be spliced asks for no job, so its scheduler needs no machine.
        assessment_advance(&assessment, &(Scheduler){0});
        return deliver(cluster_batch, item, &assessment.result, error);
    }
    const Unit *twin =
        find(cluster_batch, memo_unit(&cluster_batch->frozen_task, 0, &assessment.tree).hex);
    DistinctWork *work = twin ? twin->work : add_work(cluster_batch, hand_in, &assessment.tree);
    *VEC_ADD(&cluster_batch->arena, &work->items) = item;
    return true;
}

static bool unit_settle(ClusterBatch *cluster_batch, Unit *unit, const Result *result,
                        Error *error) {
    DistinctWork *work = unit->work;
    unit->settled = true;
    work->parts[unit->shape] = result_copy(&work->arena, result);
    if (--work->unsettled)
        return true;
    Result whole = shapes_merge_results(&work->arena, cluster_batch->plan->task,
                                        &cluster_batch->shapes, work->parts);
    VEC_EACH (item, &work->items)
        if (!deliver(cluster_batch, *item, &whole, error))
            return false;
    arena_dispose(&work->arena);
    return true;
}

bool unit_settle_from_json(ClusterBatch *cluster_batch, Unit *unit, const json_t *json,
                           Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Result result = result_from_json(&arena, json);
    if (result.runs.count != cluster_batch->plan->task->runs.count)
        return unit_settle_as(cluster_batch, unit, VERDICT_INTERNAL_ERROR,
                              "the result from the cluster is damaged", error);
    return unit_settle(cluster_batch, unit, &result, error);
}

bool unit_settle_as(ClusterBatch *cluster_batch, Unit *unit, Verdict verdict, const char *message,
                    Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Task *task = cluster_batch->plan->task;
    Ruling *rulings = arena_alloc(&arena, task->runs.count * sizeof *rulings);
    for (size_t i = 0; i < task->runs.count; i++)
        rulings[i] = (Ruling){
            .verdict = verdict, .message = message, .skipped_by_plan = verdict == VERDICT_SKIPPED};
    Result result = result_of_runs(&arena, task, rulings);
    return unit_settle(cluster_batch, unit, &result, error);
}

bool unit_recall(ClusterBatch *cluster_batch, Unit *unit, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    const char *obstacle = cluster_batch->shapes.items[unit->shape].obstacle;
    if (obstacle)
        return unit_settle_as(cluster_batch, unit, VERDICT_SKIPPED, obstacle, error);
    return memo_find_result(&result, cluster_batch->store, &unit->ordered.key, error) &&
           (!result || unit_settle_from_json(cluster_batch, unit, result, error));
}
