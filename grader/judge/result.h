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

// Whether a student may learn no more of this run than its verdict. The stricter of the result and
// the present `task` (or NULL) holds, so hiding a test takes effect without grading again.
bool result_is_withheld(const json_t *run, const Task *task, bool released);
// Leaves of each such run only its name, shape, verdict and points.
void result_disclose(json_t *result, const Task *task, bool released);
// The same for a new result, before any release.
void result_hide(json_t *result);

void result_add_note(json_t *result, const char *text);

// To six decimals, so that thirds add up to the whole. It is never -0.
double result_rounded(double points);
Verdict result_verdict(const json_t *result_or_run);
bool result_is_complete(const json_t *result);
// Whether any run failed by the student's doing.
bool result_has_failure(const json_t *result);

#endif
