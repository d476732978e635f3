// One task of a job array: plans for the node that it is on, and grades a few hand-ins there.
#include "slurm/slurm.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "batch/attempt.h"
#include "judge/result.h"
#include "sandbox/sandbox.h"
#include "slurm/edition.h"
#include "slurm/order.h"
#include "slurm/outbox.h"
#include "store/records.h"

#include <stdlib.h>

// Slurm requeues a job whose node died without ever giving up, even if the job is what kills it.
enum { MOST_RESTARTS = 8 };

typedef struct {
    Arena arena;
    const char *folder;
    const Order *order;
    Chunk todo;
    Workshop workshop;
    Plan *plan;
    bool *selected;
    json_t *shared; // {key: digest} of the evidence that the login node has, or is being sent
    Outbox outbox;
    Error trouble; // of the outbox, met where no error can be returned
} Shift;

static void shift_dispose(Shift *shift) {
    workshop_dispose(&shift->workshop);
    outbox_dispose(&shift->outbox);
    json_decref(shift->shared);
    error_dispose(&shift->trouble);
    arena_dispose(&shift->arena);
}

// False if the login node has just this already.
static bool note_as_shared(Shift *shift, const char *key, const Evidence *evidence) {
    SCOPED(buf_dispose) Buf facts = {0};
    json_write(&facts, evidence->facts, JSON_COMPACT);
    Hasher hasher = hasher_start();
    hasher_add(&hasher, buf_bytes(&facts));
    hasher_add(&hasher, buf_bytes(&evidence->data));
    Digest digest = hasher_finish(&hasher);
    bool is_new = !string_equal(json_get_text(shift->shared, key), digest.hex);
    json_put_text(shift->shared, key, digest.hex);
    return is_new;
}

static bool learn(const Digest *key, const Evidence *evidence, void *context, Error *error) {
    Shift *shift = context;
    Store *stores = shift->workshop.stores;
    if (json_object_get(shift->shared, key->hex))
        return true;
    note_as_shared(shift, key->hex, evidence);
    // The scope is not on record. What belongs to the machine's has files and little else.
    return store_put_evidence(&stores[SCOPE_COURSE], key, evidence, error) &&
           (!json_object_get(evidence->facts, "artifacts") ||
            store_put_evidence(&stores[SCOPE_MACHINE], key, evidence, error));
}

static bool may_go_on(const Shift *shift, Error *error) {
    if (shift->trouble.message.size)
        return fail(error, "%s", error_text(&shift->trouble));
    return (!outbox_saw_suspension() || fail(error, "the job was suspended")) &&
           (order_exists(shift->folder) || fail(error, "the job is no longer wanted"));
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    Shift *shift = context;
    const OrderedUnit *unit = &shift->todo.items[assessment->tag];
    SCOPED(evidence_dispose) Evidence known = {0};
    assessment->plan = shift->plan;
    assessment->scope = SCOPE_COURSE;
    assessment->selected = shift->selected;
    assessment->trail = json_object();
    attempt_splice(assessment, shift->workshop.stores[SCOPE_COURSE].objects,
                   &unit->submission.snapshot, unit->submission.within);
    const char *path =
        arena_format(&assessment->arena, "%s/known/%s", shift->folder, unit->key.hex);
    return may_go_on(shift, error) &&
           (!parcel_read(&known, path) || parcel_unpack(&known, learn, shift, error));
}

// Sets a bit for the scope in which the key has evidence, and packs that if it is to be kept.
static bool pack(unsigned *scopes, Evidence *parcel, Shift *shift, const char *name, Error *error) {
    SCOPED(evidence_dispose) Evidence evidence = {0};
    Digest key;
    int scope = SCOPE_COUNT;
    while (digest_parse(&key, name) && !evidence.facts && scope--)
        if (!store_find_evidence(&evidence, &shift->workshop.stores[scope], &key, error))
            return false;
    if (!evidence.facts)
        return true;
    *scopes |= 1U << scope;
    if (scope == SCOPE_CALL)
        return true;
    json_array_append_new(json_put_array(parcel->facts, "keys"), json_string(name));
    if (note_as_shared(shift, name, &evidence))
        parcel_add(parcel, name, &evidence);
    return true;
}

static bool is_final(const json_t *result, const Order *order) {
    VEC_EACH (run, &order->runs)
        if (!verdict_is_final(
                result_verdict(json_array_get(json_object_get(result, "runs"), *run))))
            return false;
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    Shift *shift = context;
    const OrderedUnit *unit = &shift->todo.items[assessment->tag];
    SCOPED(evidence_dispose)
    Evidence parcel = {.facts = json_pack("{sssssO}", "unit", unit->key.hex, "lineage",
                                          unit->lineage.hex, "result", assessment->result)};
    bool lasting = is_final(assessment->result, shift->order);
    const char *first;
    const json_t *again;
    json_object_foreach (assessment->trail, first, again) {
        unsigned scopes = 0;
        if (!pack(&scopes, &parcel, shift, first, error) ||
            !pack(&scopes, &parcel, shift, json_string_value(again), error))
            return false;
        // A result lasts no longer than what it rests on.
        lasting = lasting && scopes != 1U << SCOPE_CALL;
    }
    json_put_bool(parcel.facts, "lasting", lasting);
    return may_go_on(shift, error) && outbox_add(&shift->outbox, &unit->key, &parcel, error);
}

static void publish(const Progress *progress, void *context) {
    (void)progress;
    Shift *shift = context;
    outbox_flush(&shift->outbox, false, &shift->trouble);
}

// Where Slurm confines no job, the node's other cores and memory are in view but not ours.
static void keep_to_the_allocation(Workshop *workshop, const Order *order) {
    Machine *machine = &workshop->machine;
    if (machine->cores > order->cores)
        machine->cores = order->cores;
    if (order->memory && machine->free_memory > order->memory)
        machine->free_memory = order->memory;
    workshop->options.jobs = machine->cores;
}

// An array's folder is STATE/slurm/TASK/NAME.
static const char *state_folder_of(Arena *arena, const char *folder) {
    return path_folder(arena, path_folder(arena, path_folder(arena, folder)));
}

static bool set_up(Shift *shift, Error *error) {
    Arena *arena = &shift->arena;
    const Order *order = shift->order;
    Workshop *workshop = &shift->workshop;
    const char *jobs = path_folder(arena, shift->folder);
    const Course *course;
    const Task *task;
    if (!course_load(&course, arena, edition_folder(arena, jobs, order->edition.hex), error) ||
        !task_load(&task, arena, course, order->task, error))
        return false;
    WorkshopOptions options = {.unsandboxed = order->unsandboxed,
                               .no_shortcuts = order->no_shortcuts,
                               .may_emulate = course->emulate_gpus,
                               .keeps_grades = true,
                               .guest_of = state_folder_of(arena, shift->folder),
                               .guest_scratch = shift->folder,
                               .nodes = order->nodes};
    if (!workshop_open(workshop, course, &options, error))
        return false;
    keep_to_the_allocation(workshop, order);
    workshop->machine.lends_search_paths = order->has_modules;
    workshop->machine.mounts = course->slurm.mounts;
    // As the login node spells it, since the state folder may be a link to elsewhere.
    workshop->machine.course_root = path_folder(arena, state_folder_of(arena, order->folder));
    VEC_EACH (mask, &order->masks)
        workshop_mask(workshop, *mask);
    shift->selected = arena_alloc(arena, task->runs.count * sizeof(bool));
    VEC_EACH (run, &order->runs)
        if (*run < task->runs.count)
            shift->selected[*run] = true;
    return records_set_secret(&workshop->stores[SCOPE_COURSE], task->name, order->secret, error) &&
           plan_make(&shift->plan, workshop, task, error);
}

// A node without a sandbox would be quick to turn every hand-in into an internal error.
static bool check_sandbox(Shift *shift, Error *error) {
    if (shift->order->unsandboxed)
        return true;
    SandboxSurvey survey = sandbox_survey(&shift->arena);
    return survey.works || fail(error, "%s", survey.problem);
}

static bool work_shift(bool *suspended, const char *folder, const Order *order, const Chunk *chunk,
                       Error *error) {
    SCOPED(shift_dispose) Shift shift = {.folder = folder, .order = order, .shared = json_object()};
    const char *results = path_join(&shift.arena, folder, "results");
    shift.outbox = outbox_open(NULL, results);
    // A requeued job starts from the top.
    VEC_EACH (unit, chunk)
        if (!fs_exists(path_join(&shift.arena, results, unit->key.hex)))
            *VEC_ADD(&shift.arena, &shift.todo) = *unit;
    if (!shift.todo.count)
        return true;
    if (!set_up(&shift, error) || !check_sandbox(&shift, error))
        return false;
    shift.outbox.drafts = shift.workshop.scratch[SCOPE_COURSE].path;
    Intake intake = {shift.todo.count, prepare, finish, &shift};
    bool done =
        queue_work_off(&shift.workshop, &intake, &(ProgressSink){publish, &shift}, error) &&
        outbox_flush(&shift.outbox, true, error) &&
        (shift.outbox.published == shift.todo.count || fail(error, "the job was suspended"));
    *suspended = !done && !shift.workshop.interruption && outbox_saw_suspension();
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
    return edition_of_pargrade(&program, error) &&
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
        bool done = work_shift(&suspended, whole, &order, &order.chunks.items[index], error);
        if (!suspended)
            return done;
    }
}
