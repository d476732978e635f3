// Takes out of a result what is about the staff, the task's secrets or the grading machine.
#ifndef REPORTS_DISCRETION_H
#define REPORTS_DISCRETION_H

#include "base/json.h"

// Paths that messages may hold. Any may be NULL.
typedef struct {
    const char *hand_in, *course, *former_course;
} Places;

// Hidden runs are not its concern, but result_disclose's.
void result_make_discreet(json_t *result, const Places *places);

#endif
