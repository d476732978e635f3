// Looks into archives, compressed files and notebooks, however they are named or nested.
#ifndef KIT_PACKED_FILES_H
#define KIT_PACKED_FILES_H

#include "base/error.h"

// `place` is "a.zip" or "old.c in a.zip", and is safe to show. False ends the walk.
typedef bool FileVisitor(const char *place, Bytes content, void *context, Error *error);

// Visits the file, and all that it holds. What cannot be unpacked is passed over, but what is too
// large or too deep to look into is an input error.
bool packed_files_walk(const char *place, Bytes content, FileVisitor *visit, void *context,
                       Error *error);

#endif
