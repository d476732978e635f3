// What a box sees of the host, as arguments for bubblewrap.
#ifndef SANDBOX_VIEW_H
#define SANDBOX_VIEW_H

#include "sandbox/reach.h"
#include "sandbox/sandbox.h"

typedef struct {
    Arena *arena;
    Strings argv;
    Reach reach;
    size_t lent_singly; // entries that could not be lent with their folder
} HostView;

// Appends arguments.
#define VIEW_ADD(view, ...)                                                                        \
    strings_add_each((view)->arena, &(view)->argv, __VA_ARGS__, (char *)NULL)

// The system's folders and the policy's mounts, less its masks.
bool view_add_mounts(HostView *view, const SandboxPolicy *policy, Error *error);
// Shows a host file or folder at `place`, whatever its modes and wherever it lies.
bool view_add_loan(HostView *view, const char *path, const char *place, Error *error);
bool view_add_text(HostView *view, const char *text, const char *place, Error *error);

#endif
