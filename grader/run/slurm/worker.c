// One task of a job array: plans for the node that it is on, and grades a few hand-ins there.
#include "slurm/slurm.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "slurm/node.h"
#include "slurm/outbox.h"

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
    json_t *shared; // see node.h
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
    node_begin_assessment(assessment, node_work->plan, node_work->order, &unit->hand_in);
    const char *path =
        arena_format(&assessment->arena, "%s/known/%s", node_work->folder, unit->key.hex);
    return may_go_on(node_work, error) &&
           (!evidence_file_read(&known, path) ||
            node_learn(&node_work->runner, node_work->shared, &known, error));
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    NodeWork *node_work = context;
    const OrderedUnit *unit = &node_work->todo.items[assessment->tag];
    SCOPED(evidence_dispose) Evidence evidence_file = {0};
    return node_pack(&evidence_file, node_work->shared, assessment, node_work->order, unit,
                     error) &&
           may_go_on(node_work, error) &&
           outbox_add(&node_work->outbox, unit->key.hex, &evidence_file, error);
}

static void publish(const Progress *progress, void *context) {
    (void)progress;
    NodeWork *node_work = context;
    outbox_flush(&node_work->outbox, false, &node_work->trouble);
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
    if (!node_open_runner(&node_work.runner, &node_work.arena, folder, order, error) ||
        !node_plan(&node_work.plan, &node_work.runner, folder, order, error))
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
    if (index >= order->chunks.count)
        return fail_input(error, "the array's tasks are 0 to %zu", order->chunks.count - 1);
    return !restarts || !parse_integer(&count, restarts) || count <= MOST_RESTARTS ||
           fail(error, "Slurm has requeued this job %d times", (int)count);
}

bool slurm_work(const char *folder, size_t index, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *whole;
    Order order;
    if (!node_read_order(&order, &whole, &arena, folder, error) ||
        !check_order(&order, index, error))
        return false;
    // The clock ran on while the job was suspended, so all that is not published is done anew.
    for (;;) {
        bool suspended = false;
        bool done = work_node_work(&suspended, whole, &order, &order.chunks.items[index], error);
        if (!suspended)
            return done;
    }
}
