// A student may own the folder that the roster names, and the user who grades may read more than
// they may. So nothing there may lead to another's work. What does is an input error.
#ifndef SOURCE_CONFINE_H
#define SOURCE_CONFINE_H

#include "base/error.h"

#include <git2.h>

// Checks the links on the way to `path`. `ours` lies in the course, whose links are the staff's.
bool confine_path(const char *path, const char *ours, Error *error);
// Checks that all of the repository's references and objects are those of the folder `path`.
bool confine_repository(git_repository *repository, const char *path, Error *error);

#endif
