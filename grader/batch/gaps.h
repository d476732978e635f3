// The due times that a watch was meant to serve, and did not live to see.
#ifndef BATCH_GAPS_H
#define BATCH_GAPS_H

#include "course/course.h"
#include "store/records.h"

#define GAP_MESSAGE "pargrade was not watching this repository at %s"

// If the task's last watch did not reach its end, adds a failed fetch at the first such time that
// each student has missed, so that what is seen next has an uncertain date.
bool gaps_record(Store *store, const Course *course, const char *task, const Class *class,
                 Error *error);

#endif
