// A snapshot in the making. Every kind of source fills one, so that all follow the same rules.
// An input error from any of these means that the hand-in is beyond a limit.
#ifndef SOURCE_TREE_H
#define SOURCE_TREE_H

#include "snapshot/limits.h"
#include "snapshot/objects.h"
#include "snapshot/snapshot.h"

typedef struct {
    SnapshotEntry entry; // a link is ENTRY_BAD_LINK until it is followed
    const char *inside;  // of a link: its target as a path from the root, if the source knows it
    size_t order;
} TreeNode;

// A file that a link put into the snapshot.
typedef struct {
    const char *path, *original;
} TreeCopy;

typedef struct {
    Arena arena;
    const SourceLimits *limits;
    ObjectBatch batch;
    bool single_file;
    TreeNode *nodes;
    size_t count, capacity;
    size_t entries_seen, total_size, names_size;
    VEC(TreeCopy) copies;
} Tree;

// A file's content. `read` gives the next piece, and an empty one at the end.
typedef struct {
    bool (*read)(Bytes *out, void *context, Error *error);
    void *context;
    size_t size; // as declared; 0 if unknown
    bool executable;
} FileSource;

// False for a step of a path that is left out of every snapshot, with all under it.
bool tree_keeps_name(const char *name);
// Counts a file, link or folder against the limits. Comes before adding it.
bool tree_admit(Tree *tree, const char *path, Error *error);
bool tree_add_file(Tree *tree, const char *path, const FileSource *source, Error *error);
bool tree_add_link(Tree *tree, const char *path, const char *target, const char *inside,
                   Error *error);
// The entry's strings must last as long as the tree.
void tree_add_entry(Tree *tree, SnapshotEntry entry);

// The index of the first of `count` sorted nodes whose path is not before `path`.
size_t tree_position(const TreeNode *nodes, size_t count, const char *path);
// Whether any of `count` sorted nodes lies under `path`.
bool tree_has_folder(const TreeNode *nodes, size_t count, const char *path);

// Follows links, and stores the files and the manifest.
bool tree_finish(Digest *out, Tree *tree, Error *error);
void tree_dispose(Tree *tree);

#endif
