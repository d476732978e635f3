// Checks on tasks whose toolchain has `run`. Private to this module.
#ifndef COURSE_HOSTED_H
#define COURSE_HOSTED_H

#include "course/document.h"
#include "course/task.h"

// Refuses a key, if it is there, that has no meaning without an executable.
bool check_is_native(const Task *task, const Node *node, Error *error);
// These two need the task's files.
bool hosted_read_main(Task *task, const Node *root, Error *error);
// Refuses a task's or a test's `require` or `forbid` that could not be checked.
bool hosted_check_rules(const Task *task, const Node *node, Error *error);

#endif
