// The server's side of one worker that stays.
#include "slurm/cluster_state.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "slurm/evidence_file.h"

#include <math.h>
#include <stdlib.h>

// After so many seconds without a beat, Slurm is asked; after so many, the worker counts as lost.
enum { ODD_SILENCE = 3, LONGEST_SILENCE = 60 };

StayingWorker *worker_add(Cluster *cluster, const char *name, Kind *kind) {
    StayingWorker *worker = xalloc(sizeof *worker);
    worker->folder = path_join(&worker->arena, cluster->folder, name);
    worker->job = worker->name = path_name(worker->folder);
    worker->kind = kind;
    worker->hired_at = worker->idle_since = clock_seconds();
    *VEC_ADD(&cluster->arena, &cluster->workers) = worker;
    return worker;
}

void worker_free(StayingWorker *worker) {
    arena_dispose(&worker->arena);
    free(worker);
}

void worker_forget(Cluster *cluster, StayingWorker *worker) {
    size_t kept = 0;
    VEC_EACH (other, &cluster->workers)
        if (*other != worker)
            cluster->workers.items[kept++] = *other;
    cluster->workers.count = kept;
    order_remove_with_folder(worker->folder);
    worker_free(worker);
}

void worker_retire(Cluster *cluster, StayingWorker *worker, const char *loss) {
    order_remove(worker->folder);
    worker->retired_at = clock_seconds();
    cluster->next_listing = fmin(cluster->next_listing, clock_seconds() + BEAT_SECONDS);
    if (loss)
        cluster_note(cluster, &worker->kind->trouble, loss);
    VEC_EACH (portion, &cluster->portions)
        if ((*portion)->worker == worker)
            portion_lose(*portion, loss);
}

static void adopt(Cluster *cluster, const char *name) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    StayingWorker *worker = worker_add(cluster, name, NULL);
    Order order;
    worker->has_worked = true;
    VEC_EACH (kind, &cluster->kinds)
        if (string_starts_with(name, cluster_prefix_for(&arena, cluster, *kind)))
            worker->kind = *kind;
    // A copy of the course does not own the jobs.
    if (order_read(&order, &arena, worker->folder, &ignored) &&
        !string_equal(order.folder, worker->folder)) {
        worker_forget(cluster, worker);
        return;
    }
    if (!worker->kind || !order_exists(worker->folder))
        worker_retire(cluster, worker, NULL);
    // So it can be used even if the controller is down just now.
    SCOPED(json_dispose) json_t *board = mailbox_read_news(&(Pulse){0}, worker->folder, "board");
    worker->limit = json_get_number(board, "limit");
    worker->ends_at = json_get_number(board, "ends") - (double)clock_unix_time() + clock_seconds();
    // A beat that was there before is no sign of life.
    json_decref(mailbox_read_news(&worker->pulse, worker->folder, "status"));
}

// The copies of tasks that were edited since are kept for as long as any worker may read them.
static bool is_current_copy(const Cluster *cluster, const char *name) {
    VEC_EACH (task, &cluster->tasks)
        if (string_starts_with(task->frozen_task.hex, name + strlen("course-")))
            return true;
    return false;
}

bool workers_adopt(Cluster *cluster, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings names = {0};
    if (!fs_make_folders(cluster->folder, 0777, error) ||
        !fs_list(&names, &arena, cluster->folder, error))
        return false;
    VEC_EACH (name, &names)
        if (string_starts_with(*name, WORKER_PREFIX))
            adopt(cluster, *name);
    VEC_EACH (name, &names)
        if (!cluster->workers.count && string_starts_with(*name, "course-") &&
            !is_current_copy(cluster, *name))
            fs_remove_tree(path_join(&arena, cluster->folder, *name));
    return true;
}

size_t worker_count_portions(const Cluster *cluster, const StayingWorker *worker,
                             double up_to_rank) {
    size_t count = 0;
    VEC_EACH (portion, &cluster->portions)
        count += (*portion)->worker == worker && (*portion)->rank <= up_to_rank;
    return count;
}

static void read_status(Cluster *cluster, StayingWorker *worker) {
    SCOPED(json_dispose)
    json_t *status = mailbox_read_news(&worker->pulse, worker->folder, "status");
    if (!status)
        return;
    if (!worker->cores) {
        worker->idle_since = clock_seconds();
        worker->kind->failures = 0;
        cluster_note(cluster, &worker->kind->trouble, NULL);
        cluster->next_listing = 0;
    }
    worker->cores = (int)json_get_integer(status, "cores");
    VEC_EACH (portion, &cluster->portions)
        if (json_object_get(json_object_get(status, "slow"), (*portion)->name.hex))
            *(*portion)->sent->sender.is_slow = true;
}

static Portion *portion_named(const Cluster *cluster, const StayingWorker *worker,
                              const char *name) {
    VEC_EACH (portion, &cluster->portions)
        if ((*portion)->worker == worker && string_equal((*portion)->name.hex, name))
            return *portion;
    return NULL;
}

// The file goes only when what it brought is safe.
static bool take_reply(Cluster *cluster, StayingWorker *worker, const char *path, Error *error) {
    SCOPED(evidence_dispose) Evidence reply = {0};
    SCOPED(arena_dispose) Arena arena = {0};
    if (evidence_file_read(&reply, path)) {
        Portion *portion = portion_named(cluster, worker, json_get_text(reply.facts, "portion"));
        if (!portion_take_reply(cluster, portion, &reply, error) ||
            !store_commit(cluster->store, error))
            return false;
    } else if (!worker->retired_at) {
        worker_retire(cluster, worker, arena_format(&arena, "%s is damaged", path));
    }
    fs_remove_tree(path);
    return true;
}

static void mind_silence(Cluster *cluster, StayingWorker *worker) {
    SCOPED(arena_dispose) Arena arena = {0};
    double odd_at = worker->pulse.heard_at + ODD_SILENCE;
    if (!worker->pulse.heard_at || worker->retired_at)
        return;
    if (clock_seconds() > odd_at && cluster->listed_at < odd_at)
        cluster->next_listing = 0;
    if (clock_seconds() > worker->pulse.heard_at + LONGEST_SILENCE)
        worker_retire(cluster, worker,
                      arena_format(&arena, "Slurm job %s has given no sign of life for %d s",
                                   worker->job, LONGEST_SILENCE));
}

bool worker_listen(Cluster *cluster, StayingWorker *worker, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *results = path_join(&arena, worker->folder, "results");
    Strings names = {0};
    fs_list(&names, &arena, results, &ignored);
    VEC_EACH (name, &names)
        if (!take_reply(cluster, worker, path_join(&arena, results, *name), error))
            return false;
    if (!worker->retired_at)
        read_status(cluster, worker);
    mind_silence(cluster, worker);
    return true;
}

bool worker_post_board(Cluster *cluster, StayingWorker *worker, Error *error) {
    if (worker->retired_at || clock_seconds() < worker->next_board)
        return true;
    json_t *portions = json_object();
    SCOPED(json_dispose) json_t *board = json_pack("{so}", "portions", portions);
    json_put_number(board, "limit", worker->limit);
    json_put_number(board, "ends", worker->ends_at - clock_seconds() + (double)clock_unix_time());
    VEC_EACH (portion, &cluster->portions) {
        const Sender *sender = &(*portion)->sent->sender;
        if ((*portion)->worker == worker)
            json_object_set_new(portions, (*portion)->name.hex, sender->standing(sender->context));
    }
    worker->next_board = clock_seconds() + BEAT_SECONDS;
    return mailbox_write(worker->folder, "board", board, error);
}
