// Unpacks an archive of a whole class into a folder, so that no entry can spoil another.
#ifndef SOURCE_EXTRACT_H
#define SOURCE_EXTRACT_H

#include "base/error.h"
#include "base/vec.h"

typedef struct {
    const char *path; // absolute; it may not exist
    const char *why;  // safe to show
    bool too_large;   // else the archive is damaged there
} Casualty;

typedef VEC(Casualty) Casualties;

// `folder` is empty. Names become UTF-8. A file too large for a snapshot keeps only its size.
bool extract_archive(Casualties *out, Arena *arena, const char *path, const char *folder,
                     Error *error);

#endif
