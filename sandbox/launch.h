// Starts a box's init: under bubblewrap, or bare in a temporary folder.
#ifndef SANDBOX_LAUNCH_H
#define SANDBOX_LAUNCH_H

#include "sandbox/sandbox.h"

#include <sys/types.h>

#define ISOLATED_ROOT "/box"
#define WAY_OUT_UNSANDBOXED "for code that you trust, --no-sandbox runs it without isolation"

typedef enum { AREA_WORK, AREA_LOG, AREA_PROBE, AREA_TMP, AREA_SHM, AREA_COUNT } Area;

typedef struct {
    const SandboxPolicy *policy;
    const char *root, *init, *bubblewrap;
    uid_t user;              // of an unsandboxed box; 0 where it runs as the grader does
    bool unsized;            // for bubblewrap before 0.7, which cannot size a tmpfs
    int channel, complaints; // the init's end of the socket, and where standard error goes
} Launch;

bool launch_start(pid_t *out, const Launch *launch, Error *error);
// Makes and fills the root of an unsandboxed box.
bool launch_make_root(const char **out, Arena *arena, const SandboxPolicy *policy, Error *error);

// What a writable area may hold. Its tmpfs is a little larger, so that an excess shows.
size_t area_limit(const SandboxPolicy *policy, Area area);
// The one that the tarball brings, or else the one on the PATH, or NULL.
const char *launch_find_bubblewrap(Arena *arena);

#endif
