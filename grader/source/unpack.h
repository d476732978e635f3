// Reads zip and tar archives into a tree. Nothing is extracted under its own name.
#ifndef SOURCE_UNPACK_H
#define SOURCE_UNPACK_H

#include "source/tree.h"

// By content. The name only settles what a file of unknown bytes was meant to be.
bool unpack_is_archive(int fd, const char *name);
// A damaged, encrypted or unknown archive is an input error.
bool unpack_archive(Tree *tree, int fd, Error *error);

#endif
