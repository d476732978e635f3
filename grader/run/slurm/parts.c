// An assessment into parts, and their results back into it.
#include "slurm/cluster_state.h"

#include "base/fs.h"
#include "base/random.h"
#include "base/raw_text.h"
#include "model/codec.h"
#include "slurm/evidence_file.h"
#include "slurm/memo.h"

#include <math.h>
#include <stdlib.h>

// The least that a timing launches: three rounds, of the program and of its yardstick.
enum { TIMED_LAUNCHES = 6 };

static Digest variant_of(const Digest *digest, const Buf *choice) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, digest->hex);
    hasher_add(&hasher, buf_bytes(choice));
    return hasher_finish(&hasher);
}

// A part with all of a shape's runs is the unit that `grade` has, so each finds the other's work.
static OrderedUnit name_unit(Part *part, const Shape *shape) {
    SCOPED(buf_dispose) Buf choice = {0};
    const Order *order = &part->order;
    const Spliced *tree = &part->sent->assessment->tree;
    bool is_whole = !part->sent->own_run && order->runs.count == shape->runs.count;
    Digest key = memo_unit(&order->frozen_task, order->shape, tree);
    Digest lineage = memo_lineage(order->task, order->shape, tree);
    Digest common = memo_common_lineage(order->task, order->shape);
    if (part->sent->own_run)
        json_write(&choice, part->sent->own_run, JSON_COMPACT);
    part->lineages[!is_whole] = lineage;
    part->lineages[is_whole] = variant_of(&lineage, &choice);
    part->commons[!is_whole] = common;
    part->commons[is_whole] = variant_of(&common, &choice);
    VEC_EACH (run, &order->runs)
        buf_format(&choice, " %zu", *run);
    return (OrderedUnit){.key = is_whole ? key : variant_of(&key, &choice),
                         .lineage = part->lineages[0]};
}

static void weigh(Part *part, const Plan *plan) {
    part->longest_job = part->all_jobs = plan->task->build_limits.timeout;
    VEC_EACH (index, &part->order.runs) {
        const RunPlan *run = &plan->runs[*index];
        part->longest_job = fmax(part->longest_job, run->limits.timeout);
        part->all_jobs +=
            run->limits.timeout * (run->run->repeat + (run->run->speed ? TIMED_LAUNCHES : 0));
    }
}

static void add_part(SentAssessment *sent, const Order *task, const Shapes *shapes, size_t number,
                     const HandIn *hand_in) {
    const Shape *shape = &shapes->items[number];
    const bool *selected = sent->assessment->selected;
    Part part = {.sent = sent, .order = *task};
    part.order.folder = sent->cluster->folder;
    part.order.shape = number;
    part.order.masks = sent->cluster->runner->masks;
    VEC_EACH (run, &shape->runs)
        if (!selected || selected[*run])
            *VEC_ADD(&sent->arena, &part.order.runs) = *run;
    if (!part.order.runs.count)
        return;
    OrderedUnit unit = name_unit(&part, shape);
    unit.hand_in = *hand_in;
    Chunk *chunk = VEC_ADD(&sent->arena, &part.order.chunks);
    *VEC_ADD(&sent->arena, chunk) = unit;
    part.kind = cluster_kind_for(sent->cluster, shape, &task->program);
    weigh(&part, sent->assessment->plan);
    *VEC_ADD(&sent->arena, &sent->parts) = part;
}

static void set_free(Part *part) {
    if (!part->worker)
        return;
    SCOPED(string_dispose) char *path = xformat("%s/parts/%s", part->worker->folder, part->name.hex);
    fs_remove_tree(path);
    part->worker->next_board = 0;
    part->worker = NULL;
}

static void end_part(Part *part) {
    set_free(part);
    part->is_done = true;
}

static bool is_skipped(const Part *part) {
    VEC_EACH (run, &part->order.runs)
        if (assessment_ruling(part->sent->assessment, *run)->verdict != VERDICT_SKIPPED)
            return false;
    return true;
}

// As on one machine, the first build stands for the hand-in: if it failed, that is the result.
static const Ruling *first_failure(const SentAssessment *sent) {
    VEC_EACH (part, &sent->parts) {
        if (part->failure.message)
            return &part->failure;
        if (!part->is_done || !is_skipped(part))
            return NULL;
    }
    return NULL;
}

static void decide_all(const Part *part, const Ruling *ruling) {
    VEC_EACH (run, &part->order.runs)
        assessment_decide(part->sent->assessment, *run, ruling);
}

static void conclude(SentAssessment *sent) {
    Assessment *assessment = sent->assessment;
    const Ruling *failure = first_failure(sent);
    VEC_EACH (part, &sent->parts)
        if (!failure && !part->is_done)
            return;
    VEC_EACH (part, &sent->parts) {
        end_part(part);
        if (part->failure.message)
            decide_all(part, &part->failure);
    }
    if (failure)
        assessment_settle(assessment, failure);
    else
        assessment_conclude(assessment);
    assessment->result.remark = assessment->tree.remark;
}

SentAssessment *cluster_send(Cluster *cluster, Assessment *assessment, const HandIn *hand_in,
                             const OwnRun *own_run, Sender sender) {
    SentAssessment *sent = xalloc(sizeof *sent);
    *sent = (SentAssessment){.cluster = cluster, .assessment = assessment, .sender = sender};
    if (assessment->done || assessment->tree.status != SPLICE_READY) {
        // What cannot be spliced asks for no job, so its scheduler needs no machine.
        assessment_advance(assessment, &(Scheduler){0});
        return sent;
    }
    if (own_run_is_set(own_run))
        sent->own_run = json_pack("{sososi}", "arguments", json_raw_text(own_run->arguments),
                                  "input", json_raw_text(own_run->input), "ranks", own_run->ranks);
    Shapes shapes = shapes_of(&sent->arena, assessment->plan);
    VEC_EACH (task, &cluster->tasks)
        if (string_equal(task->task, assessment->plan->task->name))
            for (size_t number = 0; number < shapes.count; number++)
                add_part(sent, task, &shapes, number, hand_in);
    VEC_EACH (part, &sent->parts)
        *VEC_ADD(&cluster->arena, &cluster->parts) = part;
    conclude(sent);
    return sent;
}

bool sent_has_begun(const SentAssessment *sent) {
    return sent->has_begun || sent->assessment->done;
}

void parts_sweep(Cluster *cluster) {
    size_t kept = 0;
    VEC_EACH (part, &cluster->parts)
        if (!(*part)->is_done)
            cluster->parts.items[kept++] = *part;
    cluster->parts.count = kept;
}

void sent_withdraw(SentAssessment *sent) {
    if (!sent)
        return;
    VEC_EACH (part, &sent->parts)
        end_part(part);
    parts_sweep(sent->cluster);
    json_decref(sent->own_run);
    arena_dispose(&sent->arena);
    free(sent);
}

void part_fail(Part *part, Verdict verdict, const char *message) {
    Ruling ruling = ruling_of(&part->sent->arena, verdict, "%s", message);
    ruling.skipped_by_plan = verdict == VERDICT_SKIPPED;
    decide_all(part, &ruling);
    end_part(part);
    conclude(part->sent);
}

// A hand-in may itself be what ends its workers.
void part_lose(Part *part, const char *why) {
    set_free(part);
    if (++part->losses > part->sent->cluster->settings->retries)
        part_fail(part, VERDICT_INTERNAL_ERROR,
                  arena_format(&part->sent->arena,
                               "no job on the cluster got through this hand-in in %d tr%s\n%s",
                               part->losses, part->losses == 1 ? "y" : "ies", why));
}

// `pending` is NULL, or has true for each run that is still to come.
static void take_result(Part *part, const json_t *json, const json_t *pending) {
    SCOPED(arena_dispose) Arena arena = {0};
    Assessment *assessment = part->sent->assessment;
    Result result = result_from_json(&arena, json);
    size_t decided = 0;
    if (result.runs.count != assessment->plan->task->runs.count) {
        part_fail(part, VERDICT_INTERNAL_ERROR, "the result from the cluster is damaged");
        return;
    }
    if (!result.ran) {
        part->failure = ruling_of(&part->sent->arena, result.verdict, "%s", result.message);
        part->failure.emulated = result.emulated;
    }
    VEC_EACH (run, &part->order.runs) {
        Ruling ruling = ruling_of_run(&result.runs.items[*run]);
        if (!result.ran || json_is_true(json_array_get(pending, *run)))
            continue;
        assessment_decide(assessment, *run, &ruling);
        decided++;
    }
    // So a short time limit only takes more workers.
    if (decided > part->decided) {
        part->decided = decided;
        part->losses = -1;
    }
    if (!pending)
        end_part(part);
    conclude(part->sent);
}

bool part_look_up(Part *part, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    if (!part->was_looked_up &&
        !memo_find_result(&result, part->sent->cluster->store, &part_unit(part)->key, error))
        return false;
    part->was_looked_up = true;
    if (result)
        take_result(part, result, NULL);
    else if (part->kind->shape.obstacle && !part->worker)
        part_fail(part, VERDICT_SKIPPED, part->kind->shape.obstacle);
    return true;
}

// Its twins, which wait with the same unit, can now have the result too.
static void wake_twins(Cluster *cluster, const Digest *unit) {
    VEC_EACH (part, &cluster->parts)
        if (digest_equal(&part_unit(*part)->key, unit))
            (*part)->was_looked_up = false;
}

bool part_take_reply(Cluster *cluster, Part *part, const Evidence *reply, Error *error) {
    SCOPED(json_dispose) json_t *recorded = NULL;
    Digest unit;
    if (!digest_parse(&unit, json_get_text(reply->facts, "unit"))) {
        if (part)
            part_fail(part, VERDICT_INTERNAL_ERROR, evidence_fault(reply));
        return true;
    }
    // The first result stands, with its evidence.
    if (!memo_find_result(&recorded, cluster->store, &unit, error) ||
        (!recorded && !memo_record(cluster->store, reply, part ? part->commons : NULL, error)))
        return false;
    wake_twins(cluster, &unit);
    if (part && !recorded)
        take_result(part, json_object_get(reply->facts, "result"),
                    json_object_get(reply->facts, "pending"));
    return true;
}

bool part_hand_to(Part *part, StayingWorker *worker, Error *error) {
    SentAssessment *sent = part->sent;
    SCOPED(evidence_dispose)
    Evidence file = {.facts = json_pack("{sosO*sbsb}", "order", order_to_json(&part->order),
                                        "own_run", sent->own_run, "is_reference",
                                        sent->assessment->is_reference, "shows_output",
                                        sent->assessment->shows_output)};
    for (size_t i = 0; i < COUNT_OF(part->lineages); i++)
        if (!memo_pack(&file, sent->cluster->store, &part->lineages[i], &part->commons[i], error))
            return false;
    if (!random_digest(&part->name, error))
        return false;
    part->worker = worker;
    sent->has_begun = true;
    worker->next_board = 0;
    return evidence_file_write(
        arena_format(&sent->arena, "%s/parts/%s", worker->folder, part->name.hex), &file, false,
        error);
}
