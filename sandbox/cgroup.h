// The kernel's own limits on a box's memory and processes. The init stays outside them.
#ifndef SANDBOX_CGROUP_H
#define SANDBOX_CGROUP_H

#include "sandbox/channel.h"
#include "sandbox/sandbox.h"

typedef enum { LIMITER_WATCHDOG, LIMITER_CGROUP_V1, LIMITER_CGROUP_V2 } Limiter;

enum { GROUP_MEMORY, GROUP_PIDS, GROUP_CPU, GROUP_COUNT };

typedef struct {
    const char *path; // NULL when there is no such group
    int folder, entrance;
} CgroupFolder;

// Starts as {0}. Under v2, or where v1 controllers are mounted together, one group does for
// several.
typedef struct {
    Limiter limiter;
    CgroupFolder groups[GROUP_COUNT];
    int memory, pids; // borrowed from `groups`
    size_t memory_limit;
    int process_limit;
} Cgroup;

// Counts since the box was made.
typedef struct {
    int64_t oom_kills, own_ooms, refused_forks;
} CgroupEvents;

// Leaves the limiter at LIMITER_WATCHDOG where no cgroup can be had.
void cgroup_init(Cgroup *out, Arena *arena, const SandboxPolicy *policy);
void cgroup_dispose(Cgroup *cgroup);
// Lends the descriptors by which a process joins.
void cgroup_add_entrances(Message *request, const Cgroup *cgroup);

// Call before each command; what it returns is the `before` of the question below.
CgroupEvents cgroup_begin(const Cgroup *cgroup);
CgroupEvents cgroup_events(const Cgroup *cgroup);
// After a kill or a refusal: was it this box's limit, rather than one of the machine's?
bool cgroup_memory_was_full(const Cgroup *cgroup, const CgroupEvents *before);
bool cgroup_processes_were_full(const Cgroup *cgroup);
// Without the page cache.
size_t cgroup_memory_in_use(const Cgroup *cgroup);

// By PARGRADE_LIMITER=watchdog.
bool cgroup_is_declined(void);

#endif
