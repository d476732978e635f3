// What local and remote git repositories have in common. For the fetching child only.
#ifndef SOURCE_REPOSITORY_H
#define SOURCE_REPOSITORY_H

#include "base/error.h"
#include "source/heads.h"

#include <git2.h>

// Ubuntu 22.04 has version 1.1, which follows no redirect to another host, and opens no repository
// that has extensions.
#define HAS_LIBGIT2_1_4 (LIBGIT2_VER_MAJOR > 1 || LIBGIT2_VER_MINOR >= 4)

// Starts libgit2, which takes a while, without the user's or the system's git configuration.
bool repository_start_library(Error *error);
// libgit2's last message.
const char *repository_complaint(void);

// True for the top of a work tree, and not for a folder further down.
bool repository_is_work_tree(const char *path);
bool repository_is_bare(const char *path);
// Whether HEAD names a reference that starts so, even an unborn one.
bool repository_head_starts_with(git_repository *repository, const char *prefix);
// Opens a repository on this machine in place.
bool repository_open(git_repository **out, const char *path, Error *error);
// Fails if the branch `name`, or without one HEAD, could be among those that cannot be read.
bool repository_list_heads(Heads *out, Arena *arena, git_repository *repository, const char *name,
                           Error *error);
// Whether the work tree `path` has files that are changed or new, and are not ignored.
bool repository_has_uncommitted(git_repository *repository, const char *path);
void repository_dispose(git_repository **repository);

#endif
