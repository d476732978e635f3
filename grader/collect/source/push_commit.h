// The commit that a push makes. For the pushing child only.
#ifndef SOURCE_PUSH_COMMIT_H
#define SOURCE_PUSH_COMMIT_H

#include "source/push.h"
#include "source/repository.h"

// Commits the files after `tip` (NULL: with no parent), keeping its other files, and points
// `reference` at the commit. The outcome says if there was reason not to.
bool push_commit(PushOutcome *out, git_repository *repository, const char *reference,
                 const git_oid *tip, const PushRequest *request, Error *error);

#endif
