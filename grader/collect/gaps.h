// The due times that a watch was meant to serve, and did not live to see.
#ifndef COLLECT_GAPS_H
#define COLLECT_GAPS_H

#include "course/course.h"
#include "store/records.h"

// The moments of a task within a span of time.
typedef struct {
    Arena *arena;
    const Course *course;
    VEC(int64_t) moments;
} Gaps;

// `out` brings its arena and its course.
bool gaps_list(Gaps *out, Store *store, const char *task, int64_t after, int64_t until,
               Error *error);
// The failed fetch that stands for the first of them after a look; false if there is none.
bool gaps_first_missed(FetchRecord *out, const Gaps *gaps, int64_t looked);

// If the task's last watch did not reach its end, adds that fetch for each student who has missed
// one, so that what is seen next has an uncertain date.
bool gaps_record(Store *store, const Course *course, const char *task, const Class *class,
                 Error *error);

#endif
