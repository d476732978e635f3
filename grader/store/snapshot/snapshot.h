// An immutable copy of a hand-in, stored by content in a folder of objects.
#ifndef SNAPSHOT_SNAPSHOT_H
#define SNAPSHOT_SNAPSHOT_H

#include "base/hash.h"

typedef enum {
    ENTRY_FILE,     // links inside the tree are followed, so they are files here
    ENTRY_BAD_LINK, // dangles, loops or points outside
    ENTRY_SUBMODULE,
    ENTRY_LFS_POINTER,
    ENTRY_TOO_LARGE, // listed, not stored
} EntryKind;

typedef struct {
    const char *path; // relative, without "." or ".." steps; any bytes but NUL
    EntryKind kind;
    Digest content; // of a file
    size_t size;
    bool executable;
    const char *target; // of a bad link
} SnapshotEntry;

typedef struct {
    Digest id;
    const char *objects;
    bool single_file;           // the hand-in was one file, which is the answer whatever its name
    VEC(SnapshotEntry) entries; // sorted by path
} Snapshot;

bool snapshot_open(Snapshot *out, Arena *arena, const char *objects, const Digest *id,
                   Error *error);
// NULL if there is none.
const SnapshotEntry *snapshot_find(const Snapshot *snapshot, const char *path);
// Checks the content against its digest: a damaged store is a system error.
bool snapshot_read(Buf *out, const Snapshot *snapshot, const SnapshotEntry *entry, Error *error);
// The host path of a file's content.
const char *snapshot_object_path(Arena *arena, const Snapshot *snapshot,
                                 const SnapshotEntry *entry);

#endif
