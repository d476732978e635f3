// A task's runs, grouped by what they need of a cluster. Each group gets job arrays of its own,
// so that no GPU waits while a run without one is made. Private to this folder.
#ifndef SLURM_SHAPES_H
#define SLURM_SHAPES_H

#include "judge/ruling.h"
#include "plan/plan.h"
#include "slurm/tools.h"

typedef struct {
    VEC(size_t) runs; // indices into the task's, rising
    int nodes;
    int cores, gpus; // on each node
    size_t memory;   // likewise; 0 to ask for none
    bool timed;
    const char *partition; // or NULL
    const char *obstacle;  // why its runs are skipped; else NULL
} Shape;

typedef VEC(Shape) Shapes;

// By their first run. Cores and memory are what the runs would like.
Shapes shapes_of(Arena *arena, const Plan *plan);
// Whether one allocation can serve both.
bool shapes_are_alike(const Shape *one, const Shape *other);
// Gives it the cores and memory that the other needs too.
void shape_widen(Shape *shape, const Shape *other);
// Cuts that down to what a node has.
void shape_fit(Shape *shape, const SlurmSettings *settings, NodeSize node);
// "2 nodes with 4 cores, 1 GPU and 2.5 GiB"
const char *shape_describe(Arena *arena, const Shape *shape);
// Why its runs are skipped, after such words of sbatch.
const char *shape_has_no_place(Arena *arena, const Shape *shape, const char *refusal);
// Adds what sbatch is told of the resources and of the course's settings.
void shape_add_options(Strings *out, Arena *arena, const Shape *shape,
                       const SlurmSettings *settings);

// It points into the run.
Ruling ruling_of_run(const RunResult *run);
// The result that one call for all runs would have given. `parts` has one for each shape, of
// which only that shape's runs count.
Result shapes_merge_results(Arena *arena, const Task *task, const Shapes *shapes,
                            const Result *parts);

#endif
