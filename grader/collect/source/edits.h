// Which files the latest commits changed, so that a task is dated by its own files.
#ifndef SOURCE_EDITS_H
#define SOURCE_EDITS_H

#include "source/tree.h"

#include <git2.h>

enum { EDITS_SIZE = 65536 };

// As from edits_to_json, in less than EDITS_SIZE bytes: `newest` and its first parents, down to
// the child of `known`, which may be NULL; "" if there are none. The first commit that cannot be
// read or listed is `unknown`, and ends the list. `tree` is finished, and holds `newest`.
const char *edits_read(Tree *tree, git_repository *repository, const git_oid *newest,
                       const char *known);

#endif
