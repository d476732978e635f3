#include "slurm/node.h"

#include "base/path.h"
#include "judge/result.h"
#include "model/codec.h"
#include "sandbox/sandbox.h"
#include "slurm/evidence_file.h"
#include "slurm/frozen_task.h"
#include "store/records.h"

bool node_read_order(Order *out, const char **whole_folder, Arena *arena, const char *folder,
                     Error *error) {
    Digest program;
    *whole_folder = path_resolve(arena, folder);
    if (!*whole_folder || !order_exists(*whole_folder))
        return fail_input(
            error, "%s holds no order; the jobs of `--executor slurm` call this command", folder);
    return order_read(out, arena, *whole_folder, error) && digest_of_pargrade(&program, error) &&
           (digest_equal(&program, &out->program) ||
            fail(error, "this node's pargrade is not the one that submitted the job"));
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

// A worker's folder is STATE/slurm/TASK/NAME.
static const char *state_folder_of(Arena *arena, const char *folder) {
    return path_folder(arena, path_folder(arena, path_folder(arena, folder)));
}

static const char *frozen_folder_of(Arena *arena, const char *folder, const Order *order) {
    return frozen_task_folder(arena, path_folder(arena, folder), order->frozen_task.hex);
}

// A node without a sandbox would be quick to turn every hand-in into an internal error.
static bool check_sandbox(Arena *arena, Error *error) {
    SandboxSurvey survey = sandbox_survey(arena);
    return survey.works || fail(error, "%s", survey.problem);
}

bool node_open_runner(Runner *out, Arena *arena, const char *folder, const Order *order,
                      Error *error) {
    const Course *course;
    const char *frozen = frozen_folder_of(arena, folder, order);
    if (!frozen_task_check(frozen, error) || !course_load(&course, arena, frozen, error))
        return false;
    RunnerOptions options = {.unsandboxed = order->unsandboxed,
                             .no_shortcuts = order->no_shortcuts,
                             .may_emulate = course->emulate_gpus,
                             .keeps_grades = true,
                             .guest_of = state_folder_of(arena, folder),
                             .guest_scratch = folder,
                             .nodes = order->nodes};
    if (!runner_open(out, course, &options, error))
        return false;
    keep_to_the_allocation(out, order);
    out->machine.lends_search_paths = order->has_modules;
    out->machine.mounts = course->slurm.mounts;
    // As the login node spells it, since the state folder may be a link to elsewhere.
    out->machine.course_root = path_folder(arena, state_folder_of(arena, order->folder));
    return order->unsandboxed || check_sandbox(arena, error);
}

bool node_plan(Plan **out, Runner *runner, const char *folder, const Order *order, Error *error) {
    Arena *arena = &runner->arena;
    const char *frozen = frozen_folder_of(arena, folder, order);
    const Course *course;
    const Task *task;
    if (!frozen_task_check(frozen, error) || !course_load(&course, arena, frozen, error))
        return false;
    Course *whole = arena_copy(arena, course, sizeof *course);
    whole->footprints = order->footprints;
    runner->course = whole;
    return task_load(&task, arena, whole, order->task, error) &&
           records_set_secret(&runner->stores[SCOPE_COURSE], task->name, order->secret, error) &&
           plan_make(out, runner, task, error);
}

void node_begin_assessment(Assessment *out, Plan *plan, const Order *order, const HandIn *hand_in) {
    size_t count = plan->task->runs.count;
    bool *selected = arena_alloc(&out->arena, count * sizeof *selected);
    VEC_EACH (run, &order->runs)
        if (*run < count)
            selected[*run] = true;
    VEC_EACH (mask, &order->masks)
        runner_mask(plan->runner, *mask);
    out->plan = plan;
    out->scope = SCOPE_COURSE;
    out->selected = selected;
    out->trail = json_object();
    assessment_splice(out, plan->runner->stores[SCOPE_COURSE].objects, &hand_in->snapshot,
                      hand_in->within);
}

typedef struct {
    Store *stores;
    json_t *shared;
} Trade;

// False if the login node has just this already.
static bool note_as_shared(const Trade *trade, const char *key, const Evidence *evidence) {
    SCOPED(buf_dispose) Buf facts = {0};
    json_write(&facts, evidence->facts, JSON_COMPACT);
    Hasher hasher = hasher_start();
    hasher_add(&hasher, buf_bytes(&facts));
    hasher_add(&hasher, buf_bytes(&evidence->data));
    Digest digest = hasher_finish(&hasher);
    bool is_new = !string_equal(json_get_text(trade->shared, key), digest.hex);
    json_put_text(trade->shared, key, digest.hex);
    return is_new;
}

static bool learn(const Digest *key, const Evidence *evidence, void *context, Error *error) {
    const Trade *trade = context;
    if (json_object_get(trade->shared, key->hex))
        return true;
    note_as_shared(trade, key->hex, evidence);
    // The scope is not on record. What belongs to the machine's has files and little else.
    return store_put_evidence(&trade->stores[SCOPE_COURSE], key, evidence, error) &&
           (!json_object_get(evidence->facts, "artifacts") ||
            store_put_evidence(&trade->stores[SCOPE_MACHINE], key, evidence, error));
}

bool node_learn(Runner *runner, json_t *shared, const Evidence *evidence_file, Error *error) {
    return evidence_file_unpack(evidence_file, learn, &(Trade){runner->stores, shared}, error);
}

// Sets a bit for the scope in which the key has evidence, and packs that if it is to be kept.
static bool pack(unsigned *scopes, Evidence *evidence_file, const Trade *trade, const char *name,
                 Error *error) {
    SCOPED(evidence_dispose) Evidence evidence = {0};
    Digest key;
    int scope = SCOPE_COUNT;
    while (digest_parse(&key, name) && !evidence.facts && scope--)
        if (!store_find_evidence(&evidence, &trade->stores[scope], &key, error))
            return false;
    if (!evidence.facts)
        return true;
    *scopes |= 1U << scope;
    if (scope == SCOPE_CALL)
        return true;
    json_array_append_new(json_put_array(evidence_file->facts, "keys"), json_string(name));
    if (note_as_shared(trade, name, &evidence))
        evidence_file_add(evidence_file, name, &evidence);
    return true;
}

static bool is_final(const Result *result, const Order *order) {
    VEC_EACH (run, &order->runs)
        if (*run >= result->runs.count || !verdict_is_final(result->runs.items[*run].verdict))
            return false;
    return true;
}

// The runs that are not decided yet are named in "pending", and skipped in the result.
static Result result_so_far(Arena *arena, json_t *facts, const Assessment *assessment) {
    const Task *task = assessment->plan->task;
    Ruling *rulings = arena_alloc(arena, task->runs.count * sizeof *rulings);
    for (size_t i = 0; i < task->runs.count; i++) {
        const Ruling *ruling = assessment_ruling(assessment, i);
        rulings[i] = ruling ? *ruling : (Ruling){.verdict = VERDICT_SKIPPED, .message = ""};
        json_array_append_new(json_put_array(facts, "pending"), json_boolean(!ruling));
    }
    return result_of_runs(arena, task, rulings);
}

bool node_pack(Evidence *out, json_t *shared, const Assessment *assessment, const Order *order,
               const OrderedUnit *unit, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Trade trade = {assessment->plan->runner->stores, shared};
    bool done = assessment->done;
    *out = (Evidence){.facts = json_pack("{sssssb}", "unit", unit->key.hex, "lineage",
                                         unit->lineage.hex, "ran", done && assessment->result.ran)};
    Result result = done ? assessment->result : result_so_far(&arena, out->facts, assessment);
    json_object_set_new(out->facts, "result", result_to_json(&result));
    bool lasting = done && is_final(&result, order);
    const char *first;
    const json_t *again;
    json_object_foreach (assessment->trail, first, again) {
        unsigned scopes = 0;
        if (!pack(&scopes, out, &trade, first, error) ||
            !pack(&scopes, out, &trade, json_string_value(again), error))
            return false;
        // A result lasts no longer than what it rests on.
        lasting = lasting && scopes != 1U << SCOPE_CALL;
    }
    json_put_bool(out->facts, "lasting", lasting);
    return true;
}
