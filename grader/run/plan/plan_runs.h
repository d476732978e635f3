// Private to plan.c.
#ifndef PLAN_PLAN_RUNS_H
#define PLAN_PLAN_RUNS_H

#include "plan/plan.h"

bool plan_tools(const Tools **out, Plan *plan, const char *language, const Strings *features,
                Error *error);
// Chooses the toolchain and the GPUs, or says why the run is skipped.
bool plan_hardware(RunPlan *out, Plan *plan, Error *error);
// The input, the generator and the checkers.
bool plan_data(RunPlan *out, Plan *plan, const char *secret, Error *error);
// These come after both.
bool plan_audits(RunPlan *out, Plan *plan, Error *error);
bool plan_counting(RunPlan *out, Plan *plan, const char *secret, Error *error);
bool plan_counting_tools(RunPlan *out, Plan *plan, Error *error);
MainPlace plan_find_main(const Task *task);
// Refuses a name in `require` or `forbid` that MPI, CUDA or NCCL does not have.
bool plan_check_names(Plan *plan, Error *error);

#endif
