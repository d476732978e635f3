// Slurm's commands for the workers that stay. Each call is made by a process of its own, so that a
// controller that hangs holds up no result.
#include "slurm/cluster_state.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/random.h"

#include <math.h>

// A retired worker has so many seconds to end well by itself.
enum { TIME_TO_LEAVE = 5, LONGEST_PAUSE = 300 };
// In place of no limit, which JSON cannot hold.
static const double FOR_EVER = 1e9;

typedef struct {
    const Cluster *cluster;
    const Portion *portion; // for which the worker is hired
} Hire;

static bool call_sbatch(Evidence *out, const void *context, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Hire *hire = context;
    const SlurmSettings *settings = hire->cluster->settings;
    const StayingWorker *worker = hire->cluster->hired;
    const char *script = path_join(&arena, worker->folder, "job.sh");
    Shape shape = worker->kind->shape;
    Order order = hire->portion->order;
    Strings words = {0};
    NodeSize node;
    if (!tool_node_size(&node, shape.partition, settings->cluster, error))
        return false;
    shape_fit(&shape, settings, node);
    json_put_text(out->facts, "shape", shape_describe(&arena, &shape));
    order.folder = worker->folder;
    order.nodes = shape.nodes;
    order.cores = shape.cores;
    order.memory = shape.memory;
    strings_add_each(&arena, &words, "sbatch", "--export=ALL", "--output=log",
                     arena_format(&arena, "--job-name=%s", worker->name),
                     arena_format(&arena, "--chdir=%s", worker->folder), (char *)NULL);
    shape_add_options(&words, &arena, &shape, settings);
    // Its portions go to another worker at once, and a new one is hired if need be.
    strings_add_each(&arena, &words, "--no-requeue", script, (char *)NULL);
    return fs_make_folders(path_join(&arena, worker->folder, "portions"), 0777, error) &&
           fs_make_folders(path_join(&arena, worker->folder, "results"), 0777, error) &&
           fs_write(script, bytes_of(order_script(&arena, worker->folder, settings)), 0750,
                    error) &&
           order_write(&order, error) && tool_run(NULL, &words, settings->cluster, error);
}

static bool must_be_cancelled(const StayingWorker *worker, const QueueEntry *entry) {
    return worker->retired_at && !queue_entry_has_ended(entry) &&
           (!string_equal(entry->state, "RUNNING") ||
            clock_seconds() > worker->retired_at + TIME_TO_LEAVE);
}

static json_t *json_of_entry(const QueueEntry *entry) {
    return json_pack("{sssosssfsf}", "job", entry->job, "reason", json_text(entry->reason), "state",
                     entry->state, "limit", fmin(entry->limit, FOR_EVER), "left",
                     fmin(entry->left, FOR_EVER));
}

static bool call_squeue(Evidence *out, const void *context, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Cluster *cluster = context;
    Strings names = {0}, cancel = {0};
    QueueEntries entries = {0};
    VEC_EACH (worker, &cluster->workers)
        strings_add(&arena, &names, (*worker)->name);
    if (!tool_list_queue(&entries, &arena, &names, cluster->settings->cluster, error))
        return false;
    strings_add(&arena, &cancel, "scancel");
    VEC_EACH (entry, &entries) {
        json_object_set_new(out->facts, entry->name, json_of_entry(entry));
        VEC_EACH (worker, &cluster->workers)
            if (string_equal((*worker)->name, entry->name) && must_be_cancelled(*worker, entry))
                strings_add(&arena, &cancel, entry->job);
    }
    // If that fails, the next listing has them again.
    if (cancel.count > 1)
        tool_run(NULL, &cancel, cluster->settings->cluster, error);
    return true;
}

void hiring_back_off(const Cluster *cluster, Kind *kind) {
    double poll = cluster->settings->poll;
    kind->not_before =
        clock_seconds() + fmax(poll, fmin(poll * pow(2, kind->failures++), LONGEST_PAUSE));
}

static void take_refusal(Cluster *cluster, StayingWorker *worker, const char *text) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    Kind *kind = worker->kind;
    error_set(&error, ERROR_SYSTEM, "%s", text);
    Refusal refusal = tool_refusal(&error);
    if (refusal == REFUSAL_PASSING) {
        // The job may be there all the same, which the next listing will show.
        kind->not_before = clock_seconds() + cluster->settings->poll;
        worker_retire(cluster, worker, NULL);
        cluster_note(cluster, &cluster->silence,
                     arena_format(&arena, "Slurm does not answer (%s)", text));
        return;
    }
    worker_forget(cluster, worker);
    hiring_back_off(cluster, kind);
    if (refusal == REFUSAL_QUOTA)
        demand_make_way(cluster, kind, SHORT_OF_JOBS);
    if (refusal == REFUSAL_HARDWARE)
        kind->shape.obstacle = shape_has_no_place(&cluster->arena, &kind->shape, text);
    cluster_note(cluster, &kind->trouble,
                 kind->shape.obstacle
                     ? kind->shape.obstacle
                     : arena_format(&arena,
                                    "Slurm refuses a worker, so submissions wait: %s\nsee "
                                    "\"slurm\" in course.yaml, and `pargrade doctor`",
                                    text));
}

static void take_end(Cluster *cluster, StayingWorker *worker, const char *state) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (!worker->retired_at && !worker->pulse.heard_at)
        hiring_back_off(cluster, worker->kind);
    if (!worker->retired_at)
        worker_retire(cluster, worker,
                      tool_describe_loss(&arena, worker->job, state,
                                         path_join(&arena, worker->folder, "log"),
                                         path_join(&arena, cluster->folder, "logs")));
    worker_forget(cluster, worker);
}

// What it waits for may be held by our own workers, which would stay for as long as work comes.
static void follow_waiting(Cluster *cluster, StayingWorker *worker, const QueueEntry *entry) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (queue_entry_is_stuck(entry)) {
        hiring_back_off(cluster, worker->kind);
        worker_retire(cluster, worker,
                      arena_format(&arena, "Slurm holds job %s: %s", entry->job, entry->reason));
    } else if (queue_entry_waits_for_long(entry)) {
        cluster_note(
            cluster, &worker->kind->trouble,
            arena_format(&arena, "Slurm job %s may wait for long: %s", entry->job, entry->reason));
    } else if (clock_seconds() > worker->hired_at + 2 * cluster->settings->poll) {
        demand_make_way(cluster, worker->kind, queue_entry_shortage(entry));
    }
}

static bool follow_worker(Cluster *cluster, StayingWorker *worker, const json_t *listed,
                          Error *error) {
    QueueEntry entry = {.job = json_get_text(listed, "job"),
                        .state = json_get_text(listed, "state"),
                        .reason = json_get_text(listed, "reason")};
    if (listed && !string_equal(worker->job, entry.job))
        worker->job = arena_strdup(&worker->arena, entry.job);
    if (!listed || queue_entry_has_ended(&entry)) {
        // Only now, so that all of its results are read.
        if (!worker_listen(cluster, worker, error))
            return false;
        take_end(cluster, worker, entry.state);
    } else if (worker->retired_at) {
        if (clock_seconds() < worker->retired_at + 2 * TIME_TO_LEAVE)
            cluster->next_listing = fmin(cluster->next_listing, clock_seconds() + TIME_TO_LEAVE);
    } else if (string_equal(entry.state, "RUNNING")) {
        worker->limit = json_get_number(listed, "limit");
        worker->ends_at = cluster->listed_at + json_get_number(listed, "left");
    } else {
        follow_waiting(cluster, worker, &entry);
    }
    return true;
}

static bool take_listing(Cluster *cluster, const Evidence *answer, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *fault = evidence_fault(answer);
    cluster_note(cluster, &cluster->silence,
                 fault ? arena_format(&arena, "Slurm does not answer (%s)", fault) : NULL);
    // Whatever the cause, no answer never means that the jobs are gone.
    for (size_t i = fault ? 0 : cluster->workers.count; i--;) {
        StayingWorker *worker = cluster->workers.items[i];
        if (!follow_worker(cluster, worker, json_object_get(answer->facts, worker->name), error))
            return false;
    }
    return true;
}

bool hiring_take_answer(Cluster *cluster, const Evidence *answer, Error *error) {
    StayingWorker *worker = cluster->hired;
    cluster->hired = NULL;
    if (!worker)
        return take_listing(cluster, answer, error);
    if (evidence_fault(answer)) {
        take_refusal(cluster, worker, evidence_fault(answer));
        return true;
    }
    notify(cluster->runner->options.notices, "asked Slurm for a worker with %s, as %s",
           json_get_text(answer->facts, "shape"), worker->name);
    cluster->next_listing = fmin(cluster->next_listing, clock_seconds() + TIME_TO_LEAVE);
    return true;
}

static bool hire(Cluster *cluster, const Portion *portion, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Digest random;
    size_t place;
    if (!random_digest(&random, error))
        return false;
    const char *prefix = cluster_prefix_for(&arena, cluster, portion->kind);
    cluster->hired =
        worker_add(cluster, arena_format(&arena, "%s%.16s", prefix, random.hex), portion->kind);
    return pool_start(&place, &cluster->calls, call_sbatch, &(Hire){cluster, portion}, error);
}

bool hiring_call(Cluster *cluster, Error *error) {
    size_t place;
    if (cluster->calls.busy)
        return true;
    if (cluster->workers.count && clock_seconds() >= cluster->next_listing) {
        cluster->listed_at = clock_seconds();
        cluster->next_listing = clock_seconds() + cluster->settings->poll;
        return pool_start(&place, &cluster->calls, call_squeue, cluster, error);
    }
    const Portion *portion = cluster->silence.text ? NULL : demand_first(cluster);
    return !portion || !demand_has_room(cluster, portion->kind) || hire(cluster, portion, error);
}
