// Reads hand-ins that lie on the disk into a tree.
#ifndef SOURCE_FILES_H
#define SOURCE_FILES_H

#include "source/tree.h"

// Never leaves the folder and opens no FIFO or device. Leaves out `scratch` and the tree's objects.
bool files_read_folder(Tree *tree, const char *path, const char *scratch, Error *error);
// An archive is unpacked; any other file is the whole hand-in.
bool files_read_file(Tree *tree, const char *path, Error *error);

#endif
