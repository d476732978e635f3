// Drafts from what is installed: share/pargrade/templates and the task library.
#ifndef AUTHOR_TEMPLATE_H
#define AUTHOR_TEMPLATE_H

#include "author/draft.h"

// The files of a new course that `root` lacks. With `zone` NULL it has this machine's time zone.
bool draft_course(Draft *out, Arena *arena, const char *root, const char *zone, Error *error);
bool template_names(Strings *out, Arena *arena, Error *error);
bool draft_from_template(Draft *draft, const char *name, Error *error);
// `course` is the one that the copy is for.
bool draft_from_library(Draft *draft, const Course *course, const char *name, Error *error);

#endif
