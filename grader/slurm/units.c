#include "slurm/campaign.h"

#include "batch/attempt.h"
#include "judge/result.h"
#include "slurm/memo.h"

static bool deliver(Campaign *campaign, size_t item, json_t *result, Error *error) {
    SCOPED(json_dispose) json_t *own = json_deep_copy(result);
    campaign->progress.done++;
    return campaign->batch->take(item, own, campaign->batch->context, error);
}

static Unit *find(const Campaign *campaign, const char *key) {
    const json_t *number = json_object_get(campaign->unit_numbers, key);
    return number ? campaign->units.items[json_integer_value(number)] : NULL;
}

Unit *unit_find_open(const Campaign *campaign, const char *key) {
    Unit *unit = find(campaign, key);
    return unit && !unit->settled ? unit : NULL;
}

static HandIn *add_hand_in(Campaign *campaign, const Submission *submission, const Spliced *tree) {
    Arena *arena = &campaign->arena;
    HandIn *hand_in = arena_alloc(arena, sizeof *hand_in);
    hand_in->open = campaign->shapes.count;
    hand_in->parts = arena_alloc(arena, hand_in->open * sizeof(json_t *));
    for (size_t shape = 0; shape < campaign->shapes.count; shape++) {
        Unit *unit = arena_alloc(arena, sizeof *unit);
        *unit =
            (Unit){.ordered = {memo_unit(&campaign->edition, shape, tree),
                               memo_lineage(campaign->plan->task->name, shape, tree), *submission},
                   .shape = shape,
                   .hand_in = hand_in};
        json_put_integer(campaign->unit_numbers, unit->ordered.key.hex,
                         (int64_t)campaign->units.count);
        *VEC_ADD(arena, &campaign->units) = unit;
    }
    return hand_in;
}

bool units_add_item(Campaign *campaign, size_t item, Error *error) {
    const Submission *submission = &campaign->batch->items[item];
    SCOPED(assessment_dispose) Assessment assessment = {.plan = campaign->plan};
    attempt_splice(&assessment, campaign->store->objects, &submission->snapshot,
                   submission->within);
    if (assessment.result || assessment.tree.status != SPLICE_READY) {
        // What cannot be spliced asks for no job, so its scheduler needs no machine.
        assessment_advance(&assessment, &(Scheduler){0});
        return deliver(campaign, item, assessment.result, error);
    }
    const Unit *twin = find(campaign, memo_unit(&campaign->edition, 0, &assessment.tree).hex);
    HandIn *hand_in = twin ? twin->hand_in : add_hand_in(campaign, submission, &assessment.tree);
    *VEC_ADD(&campaign->arena, &hand_in->items) = item;
    return true;
}

bool unit_settle(Campaign *campaign, Unit *unit, json_t *result, Error *error) {
    HandIn *hand_in = unit->hand_in;
    unit->settled = true;
    hand_in->parts[unit->shape] = json_incref(result);
    if (--hand_in->open)
        return true;
    SCOPED(json_dispose)
    json_t *whole = shapes_merge_results(campaign->plan->task, &campaign->shapes, hand_in->parts);
    for (size_t shape = 0; shape < campaign->shapes.count; shape++) {
        json_decref(hand_in->parts[shape]);
        hand_in->parts[shape] = NULL;
    }
    VEC_EACH (item, &hand_in->items)
        if (!deliver(campaign, *item, whole, error))
            return false;
    return true;
}

bool unit_settle_as(Campaign *campaign, Unit *unit, Verdict verdict, const char *message,
                    Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Task *task = campaign->plan->task;
    Ruling *rulings = arena_alloc(&arena, task->runs.count * sizeof *rulings);
    for (size_t i = 0; i < task->runs.count; i++)
        rulings[i] = (Ruling){.verdict = verdict, .message = message};
    SCOPED(json_dispose) json_t *result = result_of_runs(task, rulings);
    return unit_settle(campaign, unit, result, error);
}

bool unit_recall(Campaign *campaign, Unit *unit, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    const char *obstacle = campaign->shapes.items[unit->shape].obstacle;
    if (obstacle)
        return unit_settle_as(campaign, unit, VERDICT_SKIPPED, obstacle, error);
    return memo_find_result(&result, campaign->store, &unit->ordered.key, error) &&
           (!result || unit_settle(campaign, unit, result, error));
}
