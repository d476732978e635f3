// What local and remote git repositories have in common. For the fetching child only.
#ifndef SOURCE_REPOSITORY_H
#define SOURCE_REPOSITORY_H

#include "base/error.h"
#include "base/vec.h"

#include <git2.h>

// Starts libgit2, which takes a while, without the user's or the system's git configuration.
bool repository_start_library(Error *error);
// libgit2's last message.
const char *repository_complaint(void);

typedef struct {
    const char *name; // "HEAD" or "refs/heads/..."
    git_oid commit;
} Head;

typedef VEC(Head) Heads;

// Leaves out tags and all other references that are neither HEAD nor a branch.
void heads_add(Arena *arena, Heads *heads, const char *name, const git_oid *commit);
// HEAD; if that is unborn, the only branch, or main, or master. NULL if there are none at all.
bool heads_choose(const Head **out, const Heads *heads, Error *error);

// True for the top of a work tree, and not for a folder further down.
bool repository_is_work_tree(const char *path);
bool repository_is_bare(const char *path);
// Opens a repository on this machine in place.
bool repository_open(git_repository **out, Heads *heads, Arena *arena, const char *path,
                     Error *error);
void repository_dispose(git_repository **repository);

#endif
