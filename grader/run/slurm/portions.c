// An assessment into portions, and their results back into it.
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

// A portion with all of a shape's runs is the unit that `grade` has, so each finds the other's
// work.
static OrderedUnit name_unit(Portion *portion, const Shape *shape) {
    SCOPED(buf_dispose) Buf choice = {0};
    const Order *order = &portion->order;
    const Spliced *tree = &portion->sent->assessment->tree;
    const json_t *manner = portion->sent->manner;
    bool is_whole = !json_object_size(manner) && order->runs.count == shape->runs.count;
    Digest key = memo_unit(&order->frozen_task, order->shape, tree);
    Digest lineage = memo_lineage(order->task, order->shape, tree);
    Digest common = memo_common_lineage(order->task, order->shape);
    json_write(&choice, manner, JSON_COMPACT);
    portion->lineages[!is_whole] = lineage;
    portion->lineages[is_whole] = variant_of(&lineage, &choice);
    portion->commons[!is_whole] = common;
    portion->commons[is_whole] = variant_of(&common, &choice);
    VEC_EACH (run, &order->runs)
        buf_format(&choice, " %zu", *run);
    return (OrderedUnit){.key = is_whole ? key : variant_of(&key, &choice),
                         .lineage = portion->lineages[0]};
}

static void weigh(Portion *portion, const Plan *plan) {
    portion->longest_job = portion->all_jobs = plan->task->build_limits.timeout;
    VEC_EACH (index, &portion->order.runs) {
        const RunPlan *run = &plan->runs[*index];
        portion->longest_job = fmax(portion->longest_job, run->limits.timeout);
        portion->all_jobs += run->limits.timeout *
                             (run->run->repeat + (run_is_timed(run->run) ? TIMED_LAUNCHES : 0));
        portion->all_jobs += run->counted ? run->counted->limits.timeout : 0;
    }
}

static void add_portion(SentAssessment *sent, const Order *task, const Shapes *shapes,
                        size_t number, const HandIn *hand_in) {
    const Shape *shape = &shapes->items[number];
    const bool *selected = sent->assessment->selected;
    Portion portion = {.sent = sent, .order = *task};
    portion.order.folder = sent->cluster->folder;
    portion.order.shape = number;
    portion.order.masks = sent->cluster->runner->masks;
    VEC_EACH (run, &shape->runs)
        if (!selected || selected[*run])
            *VEC_ADD(&sent->arena, &portion.order.runs) = *run;
    if (!portion.order.runs.count)
        return;
    OrderedUnit unit = name_unit(&portion, shape);
    unit.hand_in = *hand_in;
    Chunk *chunk = VEC_ADD(&sent->arena, &portion.order.chunks);
    *VEC_ADD(&sent->arena, chunk) = unit;
    portion.kind = cluster_kind_for(sent->cluster, shape, &task->program);
    weigh(&portion, sent->assessment->plan);
    *VEC_ADD(&sent->arena, &sent->portions) = portion;
}

static void set_free(Portion *portion) {
    if (!portion->worker)
        return;
    SCOPED(string_dispose)
    char *path = xformat("%s/portions/%s", portion->worker->folder, portion->name.hex);
    fs_remove_tree(path);
    portion->worker->next_board = 0;
    portion->worker = NULL;
}

static void end_portion(Portion *portion) {
    set_free(portion);
    portion->is_done = true;
}

static bool is_skipped(const Portion *portion) {
    VEC_EACH (run, &portion->order.runs)
        if (assessment_ruling(portion->sent->assessment, *run)->verdict != VERDICT_SKIPPED)
            return false;
    return true;
}

// As on one machine, the first build stands for the hand-in: if it failed, that is the result.
static const Ruling *first_failure(const SentAssessment *sent) {
    VEC_EACH (portion, &sent->portions) {
        if (portion->failure.message)
            return &portion->failure;
        if (!portion->is_done || !is_skipped(portion))
            return NULL;
    }
    return NULL;
}

static void decide_all(const Portion *portion, const Ruling *ruling) {
    VEC_EACH (run, &portion->order.runs)
        assessment_decide(portion->sent->assessment, *run, ruling);
}

static void conclude(SentAssessment *sent) {
    Assessment *assessment = sent->assessment;
    const Ruling *failure = first_failure(sent);
    VEC_EACH (portion, &sent->portions)
        if (!failure && !portion->is_done)
            return;
    VEC_EACH (portion, &sent->portions) {
        end_portion(portion);
        if (portion->failure.message)
            decide_all(portion, &portion->failure);
    }
    if (failure)
        assessment_settle(assessment, failure);
    else
        assessment_conclude(assessment);
    assessment->result.remark = assessment->tree.remark;
}

static json_t *manner_of(const Assessment *assessment, const OwnRun *own_run) {
    json_t *manner =
        own_run_is_set(own_run)
            ? json_pack("{sososi}", "arguments", json_raw_text(own_run->arguments), "input",
                        json_raw_text(own_run->input), "ranks", own_run->ranks)
            : json_object();
    if (assessment->is_reference)
        json_put_bool(manner, "is_reference", true);
    if (assessment->shows_output)
        json_put_bool(manner, "shows_output", true);
    return manner;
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
    sent->manner = manner_of(assessment, own_run);
    Shapes shapes = shapes_of(&sent->arena, assessment->plan);
    VEC_EACH (task, &cluster->tasks)
        if (string_equal(task->task, assessment->plan->task->name))
            for (size_t number = 0; number < shapes.count; number++)
                add_portion(sent, task, &shapes, number, hand_in);
    VEC_EACH (portion, &sent->portions)
        *VEC_ADD(&cluster->arena, &cluster->portions) = portion;
    conclude(sent);
    return sent;
}

bool sent_has_begun(const SentAssessment *sent) {
    return sent->has_begun || sent->assessment->done;
}

void portions_sweep(Cluster *cluster) {
    size_t kept = 0;
    VEC_EACH (portion, &cluster->portions)
        if (!(*portion)->is_done)
            cluster->portions.items[kept++] = *portion;
    cluster->portions.count = kept;
}

void sent_withdraw(SentAssessment *sent) {
    if (!sent)
        return;
    VEC_EACH (portion, &sent->portions)
        end_portion(portion);
    portions_sweep(sent->cluster);
    json_decref(sent->manner);
    arena_dispose(&sent->arena);
    free(sent);
}

void portion_fail(Portion *portion, Verdict verdict, const char *message) {
    Ruling ruling = ruling_of(&portion->sent->arena, verdict, "%s", message);
    ruling.skipped_by_plan = verdict == VERDICT_SKIPPED;
    decide_all(portion, &ruling);
    end_portion(portion);
    conclude(portion->sent);
}

// A hand-in may itself be what ends its workers.
void portion_lose(Portion *portion, const char *why) {
    set_free(portion);
    if (++portion->losses > portion->sent->cluster->settings->retries)
        portion_fail(portion, VERDICT_INTERNAL_ERROR,
                     arena_format(&portion->sent->arena,
                                  "no job on the cluster got through this hand-in in %d tr%s\n%s",
                                  portion->losses, portion->losses == 1 ? "y" : "ies", why));
}

// `pending` is NULL, or has true for each run that is still to come.
static void take_result(Portion *portion, const json_t *json, const json_t *pending) {
    SCOPED(arena_dispose) Arena arena = {0};
    Assessment *assessment = portion->sent->assessment;
    Result result = result_from_json(&arena, json);
    size_t decided = 0;
    if (result.runs.count != assessment->plan->task->runs.count) {
        portion_fail(portion, VERDICT_INTERNAL_ERROR, "the result from the cluster is damaged");
        return;
    }
    if (!result.ran) {
        portion->failure = ruling_of(&portion->sent->arena, result.verdict, "%s", result.message);
        portion->failure.emulated = result.emulated;
    }
    VEC_EACH (run, &portion->order.runs) {
        Ruling ruling = ruling_of_run(&result.runs.items[*run]);
        if (!result.ran || json_is_true(json_array_get(pending, *run)))
            continue;
        assessment_decide(assessment, *run, &ruling);
        decided++;
    }
    // So a short time limit only takes more workers.
    if (decided > portion->decided) {
        portion->decided = decided;
        portion->losses = -1;
    }
    if (!pending)
        end_portion(portion);
    conclude(portion->sent);
}

bool portion_look_up(Portion *portion, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    if (!portion->was_looked_up && !memo_find_result(&result, portion->sent->cluster->store,
                                                     &portion_unit(portion)->key, error))
        return false;
    portion->was_looked_up = true;
    if (result)
        take_result(portion, result, NULL);
    else if (portion->kind->shape.obstacle && !portion->worker)
        portion_fail(portion, VERDICT_SKIPPED, portion->kind->shape.obstacle);
    return true;
}

// Its twins, which wait with the same unit, can now have the result too.
static void wake_twins(Cluster *cluster, const Digest *unit) {
    VEC_EACH (portion, &cluster->portions)
        if (digest_equal(&portion_unit(*portion)->key, unit))
            (*portion)->was_looked_up = false;
}

bool portion_take_reply(Cluster *cluster, Portion *portion, const Evidence *reply, Error *error) {
    SCOPED(json_dispose) json_t *recorded = NULL;
    Digest unit;
    if (!digest_parse(&unit, json_get_text(reply->facts, "unit"))) {
        if (portion)
            portion_fail(portion, VERDICT_INTERNAL_ERROR, evidence_fault(reply));
        return true;
    }
    // The first result stands, with its evidence.
    if (!memo_find_result(&recorded, cluster->store, &unit, error) ||
        (!recorded &&
         !memo_record(cluster->store, reply, portion ? portion->commons : NULL, error)))
        return false;
    wake_twins(cluster, &unit);
    if (portion && !recorded)
        take_result(portion, json_object_get(reply->facts, "result"),
                    json_object_get(reply->facts, "pending"));
    return true;
}

bool portion_hand_to(Portion *portion, StayingWorker *worker, Error *error) {
    SentAssessment *sent = portion->sent;
    SCOPED(evidence_dispose)
    Evidence file = {.facts = json_pack("{sosO}", "order", order_to_json(&portion->order), "manner",
                                        sent->manner)};
    for (size_t i = 0; i < COUNT_OF(portion->lineages); i++)
        if (!memo_pack(&file, sent->cluster->store, &portion->lineages[i], &portion->commons[i],
                       error))
            return false;
    if (!random_digest(&portion->name, error))
        return false;
    portion->worker = worker;
    sent->has_begun = worker->has_worked = true;
    worker->next_board = 0;
    return evidence_file_write(
        arena_format(&sent->arena, "%s/portions/%s", worker->folder, portion->name.hex), &file,
        false, error);
}
