// A trial with the student's own arguments, input or number of ranks.
#ifndef APP_SERVE_OWN_RUN_H
#define APP_SERVE_OWN_RUN_H

#include "model/submission.h"
#include "plan/plan.h"

enum { LONGEST_OWN_ARGUMENTS = 1000, LONGEST_OWN_INPUT = 256 * 1024 };

// The visible run that it is modelled on, or NULL.
const Run *own_run_model(const Task *task);
// The most that any visible run has.
int own_run_most_ranks(const Task *task);
// An input error if it is beyond the task's limits.
bool own_run_check(const Task *task, const OwnRun *own, Error *error);
// Replaces the task's plan by one with that run alone, which expects nothing of the output.
// `name` is for its input's file.
bool own_run_plan(Plan **plan, const OwnRun *own, const char *name, Error *error);

#endif
