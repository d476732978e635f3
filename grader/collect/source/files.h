// Reads hand-ins that lie on the disk into a tree.
#ifndef SOURCE_FILES_H
#define SOURCE_FILES_H

#include "source/tree.h"

// Never leaves the folder and opens no FIFO or device. Leaves out `scratch` and the tree's objects.
bool files_read_folder(Tree *tree, const char *path, const char *scratch, Error *error);
// An archive is unpacked; any other file is the whole hand-in.
bool files_read_file(Tree *tree, const char *path, Error *error);
// These two do not follow a link at `path`. `name` is the file's path in the tree.
bool files_add_as(Tree *tree, const char *path, const char *name, Error *error);
bool files_unpack(Tree *tree, const char *path, const char *name, Error *error);

#endif
