// How much a hand-in may hold. docs/limits.md states these.
#ifndef SNAPSHOT_LIMITS_H
#define SNAPSHOT_LIMITS_H

#include <stddef.h>

typedef struct {
    size_t file_size;      // a larger file is listed as ENTRY_TOO_LARGE
    size_t linked_entries; // copies made for links to folders; later links are ENTRY_BAD_LINK
    // Beyond any of the rest, the hand-in is refused.
    size_t total_size;    // of the files that are stored
    size_t unpacked_size; // of a tar archive, with the files that are only listed
    size_t transfer_size, transfer_objects;
    size_t entries; // files, links and folders
    size_t depth, path_size;
    size_t names_size; // all paths and link targets together
} SourceLimits;

extern const SourceLimits SOURCE_LIMITS;

#endif
