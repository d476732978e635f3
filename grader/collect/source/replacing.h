// Keeps a new archive from taking the place of somebody else's file.
#ifndef SOURCE_REPLACING_H
#define SOURCE_REPLACING_H

#include "base/error.h"
#include "base/vec.h"

// A kind of archive that pargrade writes.
typedef struct {
    const char *name;           // for the message: "an autograder"
    const char *const *holds;   // NULL-ended: paths that each one has; or NULL
    const char *const *endings; // NULL-ended: every path in it ends in one of these; or NULL
} ArchiveKind;

// Fails unless at `path` there is nothing, an empty file, or an archive of that kind.
bool check_may_replace(const char *path, const ArchiveKind *kind, Error *error);

#endif
