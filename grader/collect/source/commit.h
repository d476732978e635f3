// Reads a commit's files into a tree from git's object database, without a checkout.
#ifndef SOURCE_COMMIT_H
#define SOURCE_COMMIT_H

#include "source/tree.h"

#include <git2.h>

bool commit_read(int64_t *time, Tree *tree, git_repository *repository, const git_oid *id,
                 Error *error);

#endif
