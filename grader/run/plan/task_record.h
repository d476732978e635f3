// A task's files as they were at each `grade`, so that a result can be run again after they change.
#ifndef PLAN_TASK_RECORD_H
#define PLAN_TASK_RECORD_H

#include "plan/plan.h"

// Appends a folder's files, if it exists, relative to `root` and without editors' swap files.
bool task_record_list_folder(Strings *out, Arena *arena, const char *root, const char *folder,
                             Error *error);
// Appends the files of the task's three folders and the course's toolchains, relative to `root`.
bool task_record_list(Strings *out, Arena *arena, const char *root, const char *task, Error *error);

// Puts them, and course.yaml, among the course's objects, and notes them with the pass.
bool task_record_keep(const Plan *plan, int64_t pass, Error *error);

typedef enum { RECORD_NONE, RECORD_AS_NOW, RECORD_DIFFERS } RecordState;

// Writes them into `folder` as a course. Where the pass has none, or is 0, today's files stand in.
bool task_record_restore(RecordState *state, const char *folder, Store *store, const Task *task,
                         int64_t pass, Error *error);

#endif
