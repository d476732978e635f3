// Brings into the tree what its files include.
#ifndef SPLICE_INCLUDES_H
#define SPLICE_INCLUDES_H

#include "splice/layout.h"

// `folder`, then those that the task's flags add.
Strings include_folders(Arena *arena, const Task *task, const char *folder);
bool follow_includes(Layout *layout, Error *error);

#endif
