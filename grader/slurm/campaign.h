// One call's work on the login node. Private to this folder.
#ifndef SLURM_CAMPAIGN_H
#define SLURM_CAMPAIGN_H

#include "batch/pool.h"
#include "slurm/order.h"
#include "slurm/shapes.h"

#define ARRAY_PREFIX "pargrade-"

// One hand-in in one shape: what a worker grades, and what is tried again if its job is lost.
typedef struct {
    OrderedUnit ordered;
    size_t shape;
    struct HandIn *hand_in;
    bool settled;
    const struct Array *array; // that is to grade it; NULL while it waits for one
    int losses;
    bool crowded; // its last job may have had too much to do
} Unit;

// The items of the batch that come to the same thing.
typedef struct HandIn {
    VEC(size_t) items;
    json_t **parts; // by shape
    size_t open;    // units
} HandIn;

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
    const SlurmSettings *settings;
    Store *store;
    const char *folder; // .pargrade/slurm/TASK
    int lock;
    Pool signals; // it has no workers
    Digest edition;
    Shapes shapes;
    size_t array_limit; // 0 until the cluster has been asked
    VEC(Unit *) units;
    json_t *unit_numbers; // by key
    VEC(Array *) arrays;
    Progress progress;
    double silent_since; // when the controller last failed to answer, unless it has since; or 0
    Strings said;        // remarks that are made only once
} Campaign;

// units.c
// Splices the item. It is taken at once if it needs no job.
bool units_add_item(Campaign *campaign, size_t item, Error *error);
// Settles the unit if its result is on record, or if the cluster cannot do its shape.
bool unit_recall(Campaign *campaign, Unit *unit, Error *error);
// NULL unless the unit is this call's and is not settled.
Unit *unit_find_open(const Campaign *campaign, const char *key);
// The last unit of a hand-in gives its items their result.
bool unit_settle(Campaign *campaign, Unit *unit, json_t *result, Error *error);
bool unit_settle_as(Campaign *campaign, Unit *unit, Verdict verdict, const char *message,
                    Error *error);

// arrays.c
Array *array_add(Campaign *campaign, const char *folder, const Order *order);
// From what `sbatch --parsable` printed.
void array_note_answer(Array *array, Arena *arena, Bytes answer);
// Takes over the arrays that earlier calls left, with the results that they have.
bool arrays_adopt(Campaign *campaign, Error *error);
// Records the results that have come since the last time.
bool array_harvest(Campaign *campaign, Array *array, Error *error);
bool array_is_wanted(const Campaign *campaign, const Array *array);
// Runs squeue or scancel where the array is.
typedef bool ArrayCall(void *context, const char *cluster, Error *error);
bool array_call(Array *array, ArrayCall *call, void *context, Error *error);
// `what` is "--name=..." or a job's number.
bool array_cancel(Array *array, const char *what, Error *error);
// Removes the folder, and sets its open units free.
void array_close(Campaign *campaign, Array *array);
// Cancels and closes it, as far as there is anything to cancel.
bool array_retire(Campaign *campaign, Array *array, Error *error);

// submit.c: makes arrays for the units that have none, and sends those that are not sent.
bool campaign_submit(Campaign *campaign, Error *error);
// follow.c: asks Slurm which jobs have ended, and sets free or gives up what they left undone.
bool campaign_follow(Campaign *campaign, Error *error);
// For a command of Slurm's that failed. True while it is worth trying again.
bool campaign_endures(Campaign *campaign, Error *error);
void campaign_say_once(Campaign *campaign, const char *text);
// leave.c: when the call ends early, offers to cancel the jobs, or says that they go on.
void campaign_leave(Campaign *campaign, int signal);

#endif
