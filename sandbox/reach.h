// A box that root starts runs as nobody, who must still reach what root wants it to see.
// Only for the process that is about to become bubblewrap: it changes that process for good.
#ifndef SANDBOX_REACH_H
#define SANDBOX_REACH_H

#include "base/error.h"
#include "base/vec.h"

#include <sys/stat.h>

typedef struct {
    int source;
    const char *place;
} Detour;

// Starts with only `arena` set.
typedef struct {
    Arena *arena;
    enum { NAMESPACE_UNTRIED, NAMESPACE_OURS, NAMESPACE_REFUSED } mount_namespace;
    VEC(Detour) detours;
} Reach;

// Whether the box's user may read this one file, or list and enter this one folder.
bool reach_is_open(const struct stat *status);
// Whether that user may pass through `top` and every folder from there down to `path`.
bool reach_is_passable(Arena *arena, const char *top, const char *path);
// A path by which that user will get to the resolved `path`; NULL when there can be none.
const char *reach_path(Reach *reach, const char *path);
// Makes the paths above true, and gives up root.
bool reach_drop_root(const Reach *reach, Error *error);

#endif
