// Where in the machine's cgroup hierarchies this process may make groups.
#ifndef SANDBOX_HIERARCHY_H
#define SANDBOX_HIERARCHY_H

#include "base/memory.h"

// What the kernel says of this process.
typedef struct {
    const char *memberships, *mounts;
} Hierarchies;

Hierarchies hierarchies_read(Arena *arena);
// The folder of our own group under a v1 controller, or with NULL under v2; NULL if there is none.
const char *hierarchy_own_group(Arena *arena, const Hierarchies *all, const char *controller);
// The v2 folder whose new children get memory and pids limits, or NULL.
const char *hierarchy_v2_home(Arena *arena, const Hierarchies *all);
// A v2 group cannot both hold processes and limit its children, so this moves us one level down.
void hierarchy_v2_step_down(void);

// Makes a group under `home`, and removes those there whose maker has died. NULL on failure.
const char *hierarchy_make_group(Arena *arena, const char *home);

#endif
