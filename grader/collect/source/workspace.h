// A temporary folder that a later fetch removes if its owner was killed.
#ifndef SOURCE_WORKSPACE_H
#define SOURCE_WORKSPACE_H

#include "base/error.h"

// Starts as {0}.
typedef struct {
    char *path;
    int lock; // held for as long as the owner or its children live
} Workspace;

// Makes `parent` if need be, and removes the abandoned workspaces in it.
bool workspace_init(Workspace *out, Arena *arena, const char *parent, Error *error);
void workspace_dispose(Workspace *workspace);

#endif
