// What a course's defaults, a task and a test may each set, the later over the earlier. Private to
// this module.
#ifndef COURSE_SETTINGS_H
#define COURSE_SETTINGS_H

#include "course/document.h"
#include "course/task.h"

bool task_is_cuda(const Task *task);

// Reads a mapping's settings over those in `run`, whose lists are replaced and never changed.
bool settings_read(Run *run, Arena *arena, Task *task, const Node *node, Error *error);
// Reads the flags and the build's limits over those in `task`.
bool settings_read_build(Task *task, Arena *arena, const Node *node, Error *error);
// The built-in settings with the course's `defaults` over them, less what the task has no use for.
bool settings_start(Run *run, Task *task, Arena *arena, const Node *defaults, Error *error);

// Fails unless the task uses MPI; `node` is what needs it.
bool check_uses_mpi(const Task *task, const Node *node, const char *what, Error *error);
bool check_is_cuda(const Task *task, const Node *node, const char *what, Error *error);

#endif
