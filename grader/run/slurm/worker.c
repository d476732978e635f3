// One task of a job array: plans for the node that it is on, and grades a few hand-ins there.
#include "slurm/slurm.h"

#include "assess/assessment.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "judge/result.h"
#include "sandbox/sandbox.h"
#include "slurm/frozen_task.h"
#include "slurm/order.h"
#include "slurm/outbox.h"
#include "store/records.h"

#include "model/codec.h"
#include <stdlib.h>

// Slurm requeues a job whose node died without ever giving up, even if the job is what kills it.
enum { MOST_RESTARTS = 8 };

typedef struct {
    Arena arena;
    const char *folder;
    const Order *order;
    Chunk todo;
    Runner runner;
    Plan *plan;
    bool *selected;
    json_t *shared; // {key: digest} of the evidence that the login node has, or is being sent
    Outbox outbox;
    Error trouble; // of the outbox, met where no error can be returned
} NodeWork;

static void node_work_dispose(NodeWork *node_work) {
    runner_dispose(&node_work->runner);
    outbox_dispose(&node_work->outbox);
    json_decref(node_work->shared);
    error_dispose(&node_work->trouble);
    arena_dispose(&node_work->arena);
}

// False if the login node has just this already.
static bool note_as_shared(NodeWork *node_work, const char *key, const Evidence *evidence) {
    SCOPED(buf_dispose) Buf facts = {0};
    json_write(&facts, evidence->facts, JSON_COMPACT);
    Hasher hasher = hasher_start();
    hasher_add(&hasher, buf_bytes(&facts));
    hasher_add(&hasher, buf_bytes(&evidence->data));
    Digest digest = hasher_finish(&hasher);
    bool is_new = !string_equal(json_get_text(node_work->shared, key), digest.hex);
    json_put_text(node_work->shared, key, digest.hex);
    return is_new;
}

static bool learn(const Digest *key, const Evidence *evidence, void *context, Error *error) {
    NodeWork *node_work = context;
    Store *stores = node_work->runner.stores;
    if (json_object_get(node_work->shared, key->hex))
        return true;
    note_as_shared(node_work, key->hex, evidence);
    // The scope is not on record. What belongs to the machine's has files and little else.
    return store_put_evidence(&stores[SCOPE_COURSE], key, evidence, error) &&
           (!json_object_get(evidence->facts, "artifacts") ||
            store_put_evidence(&stores[SCOPE_MACHINE], key, evidence, error));
}

static bool may_go_on(const NodeWork *node_work, Error *error) {
    if (node_work->trouble.message.size)
        return fail(error, "%s", error_text(&node_work->trouble));
    return (!outbox_saw_suspension() || fail(error, "the job was suspended")) &&
           (order_exists(node_work->folder) || fail(error, "the job is no longer wanted"));
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    NodeWork *node_work = context;
    const OrderedUnit *unit = &node_work->todo.items[assessment->tag];
    SCOPED(evidence_dispose) Evidence known = {0};
    assessment->plan = node_work->plan;
    assessment->scope = SCOPE_COURSE;
    assessment->selected = node_work->selected;
    assessment->trail = json_object();
    assessment_splice(assessment, node_work->runner.stores[SCOPE_COURSE].objects,
                      &unit->hand_in.snapshot, unit->hand_in.within);
    const char *path =
        arena_format(&assessment->arena, "%s/known/%s", node_work->folder, unit->key.hex);
    return may_go_on(node_work, error) && (!evidence_file_read(&known, path) ||
                                           evidence_file_unpack(&known, learn, node_work, error));
}

// Sets a bit for the scope in which the key has evidence, and packs that if it is to be kept.
static bool pack(unsigned *scopes, Evidence *evidence_file, NodeWork *node_work, const char *name,
                 Error *error) {
    SCOPED(evidence_dispose) Evidence evidence = {0};
    Digest key;
    int scope = SCOPE_COUNT;
    while (digest_parse(&key, name) && !evidence.facts && scope--)
        if (!store_find_evidence(&evidence, &node_work->runner.stores[scope], &key, error))
            return false;
    if (!evidence.facts)
        return true;
    *scopes |= 1U << scope;
    if (scope == SCOPE_CALL)
        return true;
    json_array_append_new(json_put_array(evidence_file->facts, "keys"), json_string(name));
    if (note_as_shared(node_work, name, &evidence))
        evidence_file_add(evidence_file, name, &evidence);
    return true;
}

static bool is_final(const Result *result, const Order *order) {
    VEC_EACH (run, &order->runs)
        if (*run >= result->runs.count || !verdict_is_final(result->runs.items[*run].verdict))
            return false;
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    NodeWork *node_work = context;
    const OrderedUnit *unit = &node_work->todo.items[assessment->tag];
    SCOPED(evidence_dispose)
    Evidence evidence_file = {.facts = json_pack("{sssssosb}", "unit", unit->key.hex, "lineage",
                                                 unit->lineage.hex, "result",
                                                 result_to_json(&assessment->result), "ran",
                                                 assessment->result.ran)};
    bool lasting = is_final(&assessment->result, node_work->order);
    const char *first;
    const json_t *again;
    json_object_foreach (assessment->trail, first, again) {
        unsigned scopes = 0;
        if (!pack(&scopes, &evidence_file, node_work, first, error) ||
            !pack(&scopes, &evidence_file, node_work, json_string_value(again), error))
            return false;
        // A result lasts no longer than what it rests on.
        lasting = lasting && scopes != 1U << SCOPE_CALL;
    }
    json_put_bool(evidence_file.facts, "lasting", lasting);
    return may_go_on(node_work, error) &&
           outbox_add(&node_work->outbox, &unit->key, &evidence_file, error);
}

static void publish(const Progress *progress, void *context) {
    (void)progress;
    NodeWork *node_work = context;
    outbox_flush(&node_work->outbox, false, &node_work->trouble);
}

// Where Slurm confines no job, the node's other cores and memory are in view but not ours.
static void keep_to_the_allocation(Runner *runner, const Order *order) {
    Machine *machine = &runner->machine;
    if (machine->cores > order->cores)
        machine->cores = order->cores;
    if (order->memory && machine->free_memory > order->memory)
        machine->free_memory = order->memory;
    runner->options.jobs = machine->cores;
}

// An array's folder is STATE/slurm/TASK/NAME.
static const char *state_folder_of(Arena *arena, const char *folder) {
    return path_folder(arena, path_folder(arena, path_folder(arena, folder)));
}

static bool set_up(NodeWork *node_work, Error *error) {
    Arena *arena = &node_work->arena;
    const Order *order = node_work->order;
    Runner *runner = &node_work->runner;
    const char *jobs = path_folder(arena, node_work->folder);
    const Course *course;
    const Task *task;
    const char *frozen = frozen_task_folder(arena, jobs, order->frozen_task.hex);
    if (!frozen_task_check(frozen, error) || !course_load(&course, arena, frozen, error))
        return false;
    Course *whole = arena_copy(arena, course, sizeof *course);
    whole->footprints = order->footprints;
    if (!task_load(&task, arena, whole, order->task, error))
        return false;
    RunnerOptions options = {.unsandboxed = order->unsandboxed,
                             .no_shortcuts = order->no_shortcuts,
                             .may_emulate = course->emulate_gpus,
                             .keeps_grades = true,
                             .guest_of = state_folder_of(arena, node_work->folder),
                             .guest_scratch = node_work->folder,
                             .nodes = order->nodes};
    if (!runner_open(runner, course, &options, error))
        return false;
    keep_to_the_allocation(runner, order);
    runner->machine.lends_search_paths = order->has_modules;
    runner->machine.mounts = course->slurm.mounts;
    // As the login node spells it, since the state folder may be a link to elsewhere.
    runner->machine.course_root = path_folder(arena, state_folder_of(arena, order->folder));
    VEC_EACH (mask, &order->masks)
        runner_mask(runner, *mask);
    node_work->selected = arena_alloc(arena, task->runs.count * sizeof(bool));
    VEC_EACH (run, &order->runs)
        if (*run < task->runs.count)
            node_work->selected[*run] = true;
    return records_set_secret(&runner->stores[SCOPE_COURSE], task->name, order->secret, error) &&
           plan_make(&node_work->plan, runner, task, error);
}

// A node without a sandbox would be quick to turn every hand-in into an internal error.
static bool check_sandbox(NodeWork *node_work, Error *error) {
    if (node_work->order->unsandboxed)
        return true;
    SandboxSurvey survey = sandbox_survey(&node_work->arena);
    return survey.works || fail(error, "%s", survey.problem);
}

static bool work_node_work(bool *suspended, const char *folder, const Order *order,
                           const Chunk *chunk, Error *error) {
    SCOPED(node_work_dispose)
    NodeWork node_work = {.folder = folder, .order = order, .shared = json_object()};
    const char *results = path_join(&node_work.arena, folder, "results");
    node_work.outbox = outbox_open(NULL, results);
    // A requeued job starts from the top.
    VEC_EACH (unit, chunk)
        if (!fs_exists(path_join(&node_work.arena, results, unit->key.hex)))
            *VEC_ADD(&node_work.arena, &node_work.todo) = *unit;
    if (!node_work.todo.count)
        return true;
    if (!set_up(&node_work, error) || !check_sandbox(&node_work, error))
        return false;
    node_work.outbox.drafts = node_work.runner.scratch[SCOPE_COURSE].path;
    AssessmentSource source = {node_work.todo.count, prepare, finish, &node_work};
    bool done =
        assess_all(&node_work.runner, &source, &(ProgressSink){publish, &node_work}, error) &&
        outbox_flush(&node_work.outbox, true, error) &&
        (node_work.outbox.published == node_work.todo.count ||
         fail(error, "the job was suspended"));
    *suspended = !done && !node_work.runner.interruption && outbox_saw_suspension();
    return done;
}

static bool check_order(const Order *order, size_t index, Error *error) {
    const char *restarts = getenv("SLURM_RESTART_COUNT");
    int64_t count = 0;
    Digest program;
    if (index >= order->chunks.count)
        return fail_input(error, "the array's tasks are 0 to %zu", order->chunks.count - 1);
    if (restarts && parse_integer(&count, restarts) && count > MOST_RESTARTS)
        return fail(error, "Slurm has requeued this job %d times", (int)count);
    return digest_of_pargrade(&program, error) &&
           (digest_equal(&program, &order->program) ||
            fail(error, "this node's pargrade is not the one that submitted the job"));
}

bool slurm_work(const char *folder, size_t index, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *whole = path_resolve(&arena, folder);
    Order order;
    if (!whole || !order_exists(whole))
        return fail_input(error, "%s holds no order; `grade --executor slurm` starts this command",
                          folder);
    if (!order_read(&order, &arena, whole, error) || !check_order(&order, index, error))
        return false;
    // The clock ran on while the job was suspended, so all that is not published is done anew.
    for (;;) {
        bool suspended = false;
        bool done = work_node_work(&suspended, whole, &order, &order.chunks.items[index], error);
        if (!suspended)
            return done;
    }
}
