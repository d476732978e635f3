// Whether this machine can grade a task, found by building and launching an empty program.
#ifndef TRIAL_CHECKUP_H
#define TRIAL_CHECKUP_H

#include "plan/plan.h"

typedef struct {
    size_t possible;      // runs that would not be skipped
    const char *obstacle; // to the first of the others, or what is broken; else NULL
    bool emulated;
    bool broken; // the tools are there, but do not work
} Checkup;

// From the plan alone; nothing is built or run.
Checkup checkup_plan(const Plan *plan);
bool checkup_task(Checkup *out, Plan *plan, Error *error);

#endif
