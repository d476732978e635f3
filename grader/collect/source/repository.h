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
// NULL if there is none of that name.
const Head *heads_find(const Heads *heads, const char *name);
// False for a feedback branch, and for a HEAD whose commit only such branches have.
bool heads_may_hold_work(const Heads *heads, const Head *head);
// HEAD; if that is unborn, the only branch, or main, or master. NULL if there are none at all.
// Only those that may hold work count.
bool heads_choose(const Head **out, const Heads *heads, Error *error);

// True for the top of a work tree, and not for a folder further down.
bool repository_is_work_tree(const char *path);
bool repository_is_bare(const char *path);
// Whether HEAD names a reference that starts so, even an unborn one.
bool repository_head_starts_with(git_repository *repository, const char *prefix);
// Opens a repository on this machine in place.
bool repository_open(git_repository **out, Heads *heads, Arena *arena, const char *path,
                     Error *error);
void repository_dispose(git_repository **repository);

#endif
