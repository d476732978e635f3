// A stored snapshot, laid out for the compiler.
#ifndef ASSESS_ATTEMPT_H
#define ASSESS_ATTEMPT_H

#include "assess/assessment.h"

// `within` is the folder or file that holds the answer, or NULL. False is trouble with the store.
bool attempt_splice_tree(Spliced *out, Arena *arena, const Task *task, const char *objects,
                         const Digest *snapshot, const char *within, Error *error);
// The same into an assessment, which trouble with the store settles as our fault.
void attempt_splice(Assessment *assessment, const char *objects, const Digest *snapshot,
                    const char *within);

#endif
