// Several tasks' grades weighed into one.
#ifndef GRADES_TOTAL_H
#define GRADES_TOTAL_H

#include "base/json.h"
#include "course/totals.h"

// `results` has one for each weight; a NULL is a student who is not in that task's roster. An
// excused task is left out, and the others are scaled up in its place.
json_t *total_result(const Total *total, json_t *const *results);

#endif
