// Verdicts into a grade, as the JSON that docs/results.md describes.
#ifndef JUDGE_RESULT_H
#define JUDGE_RESULT_H

#include "base/json.h"
#include "course/task.h"
#include "judge/verdict.h"

// `rulings` has one for each of the task's runs. Hidden runs keep their messages.
json_t *result_of_runs(const Task *task, const Ruling *rulings);
// For a hand-in that never ran: one ruling stands for every run.
json_t *result_without_runs(const Task *task, const Ruling *ruling);

// Leaves of each hidden run only its name, shape, verdict and points.
void result_hide(json_t *result);

Verdict result_verdict(const json_t *result_or_run);
bool result_is_complete(const json_t *result);
// Whether any run failed by the student's doing.
bool result_has_failure(const json_t *result);

#endif
