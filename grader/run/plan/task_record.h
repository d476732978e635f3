// A task's files as they were at each `grade`, so that a result can be run again after they change.
#ifndef PLAN_TASK_RECORD_H
#define PLAN_TASK_RECORD_H

#include "plan/plan.h"

// Appends a folder's files, if it exists, relative to `root` and without editors' swap files.
bool task_record_list_folder(Strings *out, Arena *arena, const char *root, const char *folder,
                             Error *error);
// Appends the files of the task's three folders and the course's toolchains, relative to `root`.
bool task_record_list(Strings *out, Arena *arena, const char *root, const char *task, Error *error);

// Adds those, course.yaml and every task.yaml, as {name: [digest, executable]}.
bool task_record_describe(json_t *out, const Task *task, Error *error);
bool task_record_is_of_another_task(const char *name, const char *task);

// Puts them, and course.yaml, among the course's objects, and notes them with the pass.
bool task_record_keep(const Plan *plan, int64_t pass, Error *error);

// Says which file that bears on the results is no longer as the pass had it; NULL if none is.
// The dates and rules in course.yaml are not compared here.
bool task_record_find_edit(const char **out, Arena *arena, Store *store, const Task *task,
                           int64_t pass, Error *error);
// Whether most of the files that the task `name` had in its pass are among those of another pass.
// True where there is no record.
bool task_record_resembles(bool *out, Store *store, int64_t pass, const char *name,
                           int64_t other_pass, Error *error);

typedef enum { RECORD_NONE, RECORD_AS_NOW, RECORD_DIFFERS } RecordState;

// Writes them into `folder` as a course. Where the pass has none, or is 0, today's files stand in.
bool task_record_restore(RecordState *state, const char *folder, Store *store, const Task *task,
                         int64_t pass, Error *error);

#endif
