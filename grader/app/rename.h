// Carries all history along when a task's folders or a student's id get a new name. It changes no
// file of the course, and may come before or after those are changed.
#ifndef APP_RENAME_H
#define APP_RENAME_H

#include "app/caller.h"
#include "base/error.h"

// `*stale` gets the tasks that have to be graded again, as both names had a history in them.
bool app_rename_task(Strings *stale, Caller *caller, const char *old, const char *new,
                     Error *error);
bool app_rename_student(Strings *stale, Caller *caller, const char *old, const char *new,
                        Error *error);

#endif
