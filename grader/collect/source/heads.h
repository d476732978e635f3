// A repository's references: which is the hand-in, and which others could hold work.
#ifndef SOURCE_HEADS_H
#define SOURCE_HEADS_H

#include "base/vec.h"
#include "source/fetch.h"

#include <git2.h>

#define BRANCH_PREFIX "refs/heads/"
#define TAG_PREFIX "refs/tags/"

typedef struct {
    const char *name; // "HEAD" or "refs/..."
    git_oid commit;
} Head;

typedef VEC(Head) Heads;

// "NAME^{}", as a host lists it after a tag, gives that tag its commit.
void heads_add(Arena *arena, Heads *heads, const char *name, const git_oid *commit);
// NULL if there is none of that name.
const Head *heads_find(const Heads *heads, const char *name);
// True for branches but those for feedback, and for HEAD unless only those have its commit.
bool heads_may_hold_work(const Heads *heads, const Head *head);
// The branch or tag `name`. Without a name HEAD, else the only branch, or main, or master.
// NULL if there is none.
const Head *heads_choose(const Heads *heads, const char *name);

// The branches that could hold work and are at another commit than `chosen`, which may be NULL.
// `name` is that of heads_choose.
Heads heads_beside(Arena *arena, const Heads *heads, const Head *chosen, const char *name);
// Stands for all that heads_ahead depends on.
Digest heads_digest(const Heads *beside, const Head *chosen);
// The sorted names of those that are no ancestors of `chosen`, whose history `repository` has.
Strings heads_ahead(Arena *arena, const Heads *beside, const Head *chosen,
                    git_repository *repository);

#endif
