// Tells this task's files from those of the course's other tasks, by their paths.
#ifndef SPLICE_OWNERSHIP_H
#define SPLICE_OWNERSHIP_H

#include "splice/hand_in_files.h"

typedef enum {
    OWNER_UNKNOWN,
    OWNER_THIS_TASK, // it lies in a folder that is this task's alone
    OWNER_OTHER_TASK,
} Owner;

Owner owner_of(const HandInFiles *hand_in, const char *path);
// Whether the last step is that of another task's file, or of a copy of one.
bool is_named_for_other_task(const HandInFiles *hand_in, const char *path);
// The submit file with the same last step, or NULL.
const SubmitFile *submit_named(const Task *task, const char *path);

#endif
