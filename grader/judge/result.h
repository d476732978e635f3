// The rulings on a task's runs into a result, which lives in the arena and points into them.
#ifndef JUDGE_RESULT_H
#define JUDGE_RESULT_H

#include "course/task.h"
#include "judge/ruling.h"

// `rulings` has one for each of the task's runs.
Result result_of_runs(Arena *arena, const Task *task, const Ruling *rulings);
// For a hand-in that never ran: one ruling stands for every run.
Result result_without_runs(Arena *arena, const Task *task, const Ruling *ruling);

#endif
