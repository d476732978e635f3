#include "slurm/slurm.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "slurm/cluster_batch.h"
#include "slurm/frozen_task.h"

#include <math.h>

// The pause between looks for results grows from the first of these to the second.
static const double SHORTEST_PAUSE = 0.1, LONGEST_PAUSE = 2, PAUSE_SHARE = 0.01;
enum { ITEMS_A_TURN = 200 };

static void cluster_batch_dispose(ClusterBatch *cluster_batch) {
    VEC_EACH (unit, &cluster_batch->units)
        arena_dispose(&(*unit)->work->arena);
    VEC_EACH (array, &cluster_batch->arrays)
        json_decref((*array)->taken);
    map_dispose(&cluster_batch->unit_numbers);
    pool_dispose(&cluster_batch->signals);
    fd_dispose(&cluster_batch->lock);
    arena_dispose(&cluster_batch->arena);
}

static bool pause_for(ClusterBatch *cluster_batch, double seconds, const ProgressSink *sink,
                      Error *error) {
    if (!store_commit(cluster_batch->store, error))
        return false;
    if (sink)
        sink->show(&cluster_batch->progress, sink->context);
    PoolNews news = pool_wait(&cluster_batch->signals, seconds);
    if (news.event != POOL_INTERRUPTED)
        return true;
    cluster_batch->plan->runner->interruption = news.signal;
    return fail_interrupted(error);
}

// Two calls must not take each other's jobs for abandoned ones.
static bool take_folder(ClusterBatch *cluster_batch, Error *error) {
    const char *path = path_join(&cluster_batch->arena, cluster_batch->folder, "lock");
    if (!fs_make_folders(cluster_batch->folder, 0777, error))
        return false;
    LockOutcome outcome;
    while ((outcome = lock_try(&cluster_batch->lock, path, error)) == LOCK_BUSY)
        if (!pause_for(cluster_batch, SHORTEST_PAUSE, NULL, error))
            return false;
    return outcome == LOCK_TAKEN;
}

static bool list_the_work(ClusterBatch *cluster_batch, const ProgressSink *sink, Error *error) {
    for (size_t i = 0; i < cluster_batch->batch->count; i++)
        if (!units_add_item(cluster_batch, i, error) ||
            (i % ITEMS_A_TURN == 0 && !pause_for(cluster_batch, 0, sink, error)))
            return false;
    for (size_t i = 0; i < cluster_batch->units.count; i++)
        if (!unit_recall(cluster_batch, cluster_batch->units.items[i], error) ||
            (i % ITEMS_A_TURN == 0 && !pause_for(cluster_batch, 0, sink, error)))
            return false;
    return store_commit(cluster_batch->store, error);
}

static bool harvest(ClusterBatch *cluster_batch, Error *error) {
    VEC_EACH (array, &cluster_batch->arrays) {
        SCOPED(error_dispose) Error ignored = {0};
        if ((*array)->state == ARRAY_CLOSED)
            continue;
        if (!array_harvest(cluster_batch, *array, error))
            return false;
        if (!array_is_wanted(cluster_batch, *array))
            array_retire(cluster_batch, *array, &ignored);
    }
    return true;
}

// Results come as files. Slurm is asked only now and then, for the jobs that will bring none.
static bool see_it_through(ClusterBatch *cluster_batch, const ProgressSink *sink, Error *error) {
    double start = clock_seconds(), next_poll = 0;
    while (cluster_batch->progress.done < cluster_batch->progress.total) {
        if (clock_seconds() >= next_poll) {
            if (!cluster_batch_follow(cluster_batch, error) ||
                !cluster_batch_submit(cluster_batch, error))
                return false;
            next_poll = clock_seconds() + cluster_batch->settings->poll;
        }
        double pause =
            fmin(SHORTEST_PAUSE + PAUSE_SHARE * (clock_seconds() - start), LONGEST_PAUSE);
        if (!pause_for(cluster_batch, pause, sink, error) || !harvest(cluster_batch, error))
            return false;
    }
    return harvest(cluster_batch, error);
}

static void tidy_up(ClusterBatch *cluster_batch) {
    SCOPED(error_dispose) Error ignored = {0};
    const char *frozen = frozen_task_folder(&cluster_batch->arena, cluster_batch->folder,
                                            cluster_batch->frozen_task.hex);
    const char *discarded = arena_format(&cluster_batch->arena, "%s.part", frozen);
    Digest now;
    // A half-removed copy must not pass for a whole one.
    if (rename(frozen, discarded) != 0)
        return;
    fs_remove_tree(discarded);
    if (!frozen_task_digest(&now, cluster_batch->plan, &ignored) ||
        !digest_equal(&now, &cluster_batch->frozen_task))
        notify(cluster_batch->notices,
               "%s was edited meanwhile. All results are from the task as it was; grade again "
               "to apply the edit",
               cluster_batch->plan->task->name);
}

bool executor_slurm(Plan *plan, const Batch *batch, const ProgressSink *sink, Error *error) {
    SCOPED(cluster_batch_dispose)
    ClusterBatch cluster_batch = {.plan = plan,
                                  .batch = batch,
                                  .notices = plan->runner->options.notices,
                                  .settings = &plan->runner->course->slurm,
                                  .store = &plan->runner->stores[SCOPE_COURSE],
                                  .lock = -1,

                                  .progress.total = batch->count};
    cluster_batch.folder = arena_format(&cluster_batch.arena, "%s/slurm/%s",
                                        cluster_batch.store->folder, plan->task->name);
    cluster_batch.shapes = shapes_of(&cluster_batch.arena, plan);
    pool_init(&cluster_batch.signals);
    if (!take_folder(&cluster_batch, error) ||
        !frozen_task_digest(&cluster_batch.frozen_task, plan, error) ||
        !list_the_work(&cluster_batch, sink, error) || !arrays_adopt(&cluster_batch, error) ||
        !see_it_through(&cluster_batch, sink, error)) {
        cluster_batch_leave(&cluster_batch, plan->runner->interruption);
        return false;
    }
    tidy_up(&cluster_batch);
    if (sink)
        sink->show(&cluster_batch.progress, sink->context);
    return store_commit(cluster_batch.store, error);
}
