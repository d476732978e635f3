// Gradebook columns that weigh several tasks together.
#ifndef COURSE_TOTALS_H
#define COURSE_TOTALS_H

#include "base/error.h"
#include "base/vec.h"

typedef struct {
    const char *task;
    double weight; // what full marks in the task are worth
} Weight;

typedef struct {
    const char *name;
    VEC(Weight) weights;
    double max_score;
} Total;

typedef VEC(Total) Totals;

struct Node;
bool totals_read(Totals *out, Arena *arena, const struct Node *node, const Strings *tasks,
                 Error *error);
// NULL if there is none of that name.
const Total *totals_find(const Totals *totals, const char *name);

#endif
