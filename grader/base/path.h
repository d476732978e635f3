// Paths as text, and where this installation keeps its parts.
#ifndef BASE_PATH_H
#define BASE_PATH_H

#include "base/memory.h"

// An absolute `name`, or a `folder` of "" or ".", gives `name`.
char *path_join(Arena *arena, const char *folder, const char *name);
const char *path_name(const char *path);
// "" when the path has no folder.
char *path_folder(Arena *arena, const char *path);
// With its dot; "" when there is none.
const char *path_extension(const char *path);
// Relative, not empty, and without a ".." step.
bool path_stays_inside(const char *path);
// True when `path` is `folder` or lies under it.
bool path_is_under(const char *path, const char *folder);
// Absolute, with links resolved; NULL when it does not exist.
char *path_resolve(Arena *arena, const char *path);
// With $HOME in place of the "~" of a leading "~/"; any other path, and NULL, as it is.
const char *path_expand_home(Arena *arena, const char *path);
// The program `name` in the colon-separated `search` list (NULL: $PATH); NULL when absent.
char *path_find_program(Arena *arena, const char *name, const char *search);
// `relative` ("share/pargrade/...", "libexec/pargrade/...") under the running program's prefix.
char *path_installed(Arena *arena, const char *relative);
// The course of the bundled tasks.
char *path_of_library(Arena *arena);

#endif
