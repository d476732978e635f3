// The folder of a job array, through which the login node and the workers talk:
//
//     order.json     what to do, with the task's secret; written last, and removed first
//     job.sh         what sbatch is given
//     job            what sbatch answered
//     known/UNIT     the evidence on record
//     results/UNIT   the result and the new evidence
//     N.log, tmp/    the workers' own
//
// Private to this folder.
#ifndef SLURM_ORDER_H
#define SLURM_ORDER_H

#include "assess/executor.h"

// One hand-in in one shape.
typedef struct {
    Digest key, lineage;
    HandIn hand_in;
} OrderedUnit;

typedef VEC(OrderedUnit) Chunk; // for one task of the array

typedef struct {
    const char *folder; // where it was written; a copy of the course does not own the jobs
    const char *task, *secret;
    const char *cluster; // as course.yaml names it, or NULL
    Digest frozen_task, program;
    Strings masks;
    Footprints footprints;
    bool unsandboxed, no_shortcuts;
    bool has_modules; // the job's search paths are the course's doing
    size_t shape;
    VEC(size_t) runs;
    int nodes, cores;
    size_t memory; // 0 if Slurm sets no limit that we know
    VEC(Chunk) chunks;
} Order;

// All that it takes from the task and the call. The folder, the shape and the chunks are left.
bool order_start(Order *out, Arena *arena, const Plan *plan, const Digest *frozen_task,
                 Error *error);
json_t *order_to_json(const Order *order);
// False if it is damaged.
bool order_from_json(Order *out, Arena *arena, const json_t *root);
bool order_write(const Order *order, Error *error);
bool order_read(Order *out, Arena *arena, const char *folder, Error *error);
bool order_exists(const char *folder);
// A worker ends when it sees that.
void order_remove(const char *folder);
void order_remove_with_folder(const char *folder);

// Loads the course's modules, and then becomes the worker.
const char *order_script(Arena *arena, const char *folder, const SlurmSettings *settings);

#endif
