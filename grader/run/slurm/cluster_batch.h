// One call's work on the login node. Private to this folder.
#ifndef SLURM_CLUSTER_BATCH_H
#define SLURM_CLUSTER_BATCH_H

#include "base/map.h"
#include "schedule/pool.h"
#include "slurm/order.h"
#include "slurm/shapes.h"

#define ARRAY_PREFIX "pargrade-"

// One hand-in in one shape: what a worker grades, and what is tried again if its job is lost.
typedef struct {
    OrderedUnit ordered;
    size_t shape;
    struct DistinctWork *work;
    bool settled;
    const struct Array *array; // that is to grade it; NULL while it waits for one
    int losses;
    bool crowded; // its last job may have had too much to do
} Unit;

// The items of the batch that come to the same thing.
typedef struct DistinctWork {
    VEC(size_t) items;
    Arena arena;      // of the parts, until all are there
    Result *parts;    // by shape
    size_t unsettled; // units
} DistinctWork;

typedef enum {
    ARRAY_UNSENT,
    ARRAY_UNSURE, // sbatch was called, and what became of it is not known
    ARRAY_QUEUED,
    ARRAY_CLOSED,
} ArrayState;

typedef struct Array {
    Order order;
    const char *folder;
    const char *name; // of its job, by which it is found even if the number was never noted
    const char *job, *cluster; // as sbatch answered; or NULL
    ArrayState state;
    bool adopted;  // from an earlier call
    bool *ended;   // by chunk
    json_t *taken; // the names in results/ that were read
} Array;

typedef struct {
    Arena arena;
    Plan *plan;
    const Batch *batch;
    const Notices *notices;
    const SlurmSettings *settings;
    Store *store;
    const char *folder; // .pargrade/slurm/TASK
    int lock;
    Pool signals; // it has no workers
    Digest frozen_task;
    Shapes shapes;
    size_t array_limit; // 0 until the cluster has been asked
    VEC(Unit *) units;
    Map unit_numbers; // by key, from 1
    VEC(Array *) arrays;
    Progress progress;
    double silent_since; // when the controller last failed to answer, unless it has since; or 0
    Strings said;        // remarks that are made only once
} ClusterBatch;

// units.c
// Splices the item. It is taken at once if it needs no job.
bool units_add_item(ClusterBatch *cluster_batch, size_t item, Error *error);
// Settles the unit if its result is on record, or if the cluster cannot do its shape.
bool unit_recall(ClusterBatch *cluster_batch, Unit *unit, Error *error);
// NULL unless the unit is this call's and is not settled.
Unit *unit_find_unsettled(const ClusterBatch *cluster_batch, const char *key);
// The last unit of a hand-in gives its items their result.
bool unit_settle_from_json(ClusterBatch *cluster_batch, Unit *unit, const json_t *json,
                           Error *error);
bool unit_settle_as(ClusterBatch *cluster_batch, Unit *unit, Verdict verdict, const char *message,
                    Error *error);

// arrays.c
Array *array_add(ClusterBatch *cluster_batch, const char *folder, const Order *order);
// From what `sbatch --parsable` printed.
void array_note_answer(Array *array, Arena *arena, Bytes answer);
// Takes over the arrays that earlier calls left, with the results that they have.
bool arrays_adopt(ClusterBatch *cluster_batch, Error *error);
// Records the results that have come since the last time.
bool array_harvest(ClusterBatch *cluster_batch, Array *array, Error *error);
bool array_is_wanted(const ClusterBatch *cluster_batch, const Array *array);
// Runs squeue or scancel where the array is.
typedef bool ArrayCall(void *context, const char *cluster, Error *error);
bool array_call(Array *array, ArrayCall *call, void *context, Error *error);
// `what` is "--name=..." or a job's number.
bool array_cancel(Array *array, const char *what, Error *error);
// Removes the folder, and sets its unsettled units free.
void array_close(ClusterBatch *cluster_batch, Array *array);
// Cancels and closes it, as far as there is anything to cancel.
bool array_retire(ClusterBatch *cluster_batch, Array *array, Error *error);

// submit.c: makes arrays for the units that have none, and sends those that are not sent.
bool cluster_batch_submit(ClusterBatch *cluster_batch, Error *error);
// follow.c: asks Slurm which jobs have ended, and sets free or gives up what they left undone.
bool cluster_batch_follow(ClusterBatch *cluster_batch, Error *error);
// For a command of Slurm's that failed. True while it is worth trying again.
bool cluster_batch_endures(ClusterBatch *cluster_batch, Error *error);
void cluster_batch_say_once(ClusterBatch *cluster_batch, const char *text);
// leave.c: when the call ends early, offers to cancel the jobs, or says that they go on.
void cluster_batch_leave(ClusterBatch *cluster_batch, int signal);

#endif
