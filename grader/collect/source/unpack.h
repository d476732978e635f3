// Reads zip, tar and 7z archives into a tree. Nothing is extracted under its own name.
#ifndef SOURCE_UNPACK_H
#define SOURCE_UNPACK_H

#include "source/tree.h"

#include <locale.h>

// By content. The name only settles what a file of unknown bytes was meant to be.
bool unpack_is_archive(int fd, const char *name);
// A damaged, encrypted or unknown archive is an input error.
bool unpack_archive(Tree *tree, int fd, Error *error);

// It is only its end record, which libarchive takes for damage.
bool unpack_is_empty_zip(int fd);
// In UTF-8, which the names in an old zip are not.
const char *unpack_decode_name(Arena *arena, const char *name);
// An entry's path inside the tree, or NULL for one that is left out.
const char *unpack_clean_path(Arena *arena, const char *name, bool zip);

// Starts as {0}. The thread's locale is UTF-8 while it is open.
typedef struct {
    struct archive *archive;
    bool opened; // else `archive` holds the reason
    locale_t utf8, before;
} ArchiveReader;

bool unpack_reader_open(ArchiveReader *out, int fd, Error *error);
void unpack_reader_dispose(ArchiveReader *reader);

#endif
