// A piece of work in a sandbox, named by the hash of all that can change its outcome.
#ifndef EXECUTE_JOB_H
#define EXECUTE_JOB_H

#include "base/hash.h"
#include "course/task.h"
#include "model/evidence.h"
#include "toolchain/machine.h"

// A folder of files that an earlier job made.
typedef struct {
    const char *name; // under which sandboxes see it
    const char *folder;
    Digest digest;
} Artifact;

typedef VEC(Artifact) Artifacts;

// Where, and under what conditions, a job is done.
typedef struct {
    Arena *arena;
    const char *artifacts; // a folder, not made yet, for the files that later jobs need
    const Strings *masks;  // folders that no sandbox may see
    bool unsandboxed;
    bool patient; // time lost to other processes is given back
    Cores cores;  // for a job that is timed: a physical one for each thread, if there are enough
    Gpus gpus;    // assigned to this job
    double *cpu_seconds; // unless NULL, gains what the job's sandboxed commands use
    Strings *read;       // unless NULL, gains the files and folders that the job's sandboxes get
} Site;

static inline void site_note_read(const Site *site, const char *path_or_null) {
    if (site->read && path_or_null)
        strings_add(site->arena, site->read, path_or_null);
}

typedef struct {
    Digest key;
    // False is our fault. What the hand-in did is in the evidence.
    bool (*perform)(Evidence *out, const void *order, const Site *site, Error *error);
    // Whether stored evidence holds all that is wanted now; NULL if it always does.
    bool (*suffices)(const Evidence *evidence, const void *order);
    const void *order;

    int threads; // that may be busy at once
    size_t memory;
    int gpus, ranks_per_gpu;
    bool needs_machine_alone, needs_gpus_alone;
} Job;

// For programs of pargrade's and of the task's.
Limits tool_limits(void);

#endif
