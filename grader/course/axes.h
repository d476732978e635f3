// The lists of a test whose combinations are its runs. Private to this module.
#ifndef COURSE_AXES_H
#define COURSE_AXES_H

#include "course/loader.h"

enum { MAX_RUNS = 5000 }; // of a task

typedef VEC(int) Counts;

typedef struct {
    const char *name;
    Strings values;
} ParamList;

typedef struct {
    Counts ranks, threads, gpus;
    VEC(ParamList) params;
} Axes;

// Also reads `nodes`, which must suit every count of ranks, into `run`.
bool axes_read(Axes *out, Run *run, const Loader *loader, const Node *test, Error *error);
// Stops counting once it is over MAX_RUNS.
size_t axes_count_combinations(const Axes *axes);
// Gives the run the shape and the parameters of the combination with that number.
void axes_choose_combination(Run *run, Arena *arena, const Axes *axes, size_t index);

#endif
