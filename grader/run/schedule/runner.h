// All that one call of pargrade works with: the course, the machine, and where things are kept.
#ifndef SCHEDULE_RUNNER_H
#define SCHEDULE_RUNNER_H

#include "base/notices.h"
#include "course/course.h"
#include "store/scratch.h"
#include "store/store.h"
#include "toolchain/machine.h"

// How long evidence is kept, and for whom.
typedef enum {
    SCOPE_CALL,    // until this call ends
    SCOPE_COURSE,  // in the course's state folder
    SCOPE_MACHINE, // in the user's cache, for every course
    SCOPE_COUNT
} Scope;

typedef struct {
    int jobs; // 0 for one a core
    bool unsandboxed;
    bool no_shortcuts;
    bool may_emulate;    // CUDA, where there is no GPU
    bool must_emulate;   // even where there is one
    bool keeps_grades;   // the course's own state folder is needed; no other will do
    bool course_is_ours; // the installed task library, into which nothing is written
    // A cluster's worker uses the files in this state folder, but has databases of its own in
    // memory, and its temporary files in `guest_scratch`, on the same file system.
    const char *guest_of, *guest_scratch;
    int nodes;              // of the Slurm job that this call is part of; else 0
    const Notices *notices; // NULL where nothing has any to give
} RunnerOptions;

typedef struct {
    Arena arena;
    RunnerOptions options;
    const Course *course;
    Machine machine;
    Store stores[SCOPE_COUNT];
    ScratchFolder scratch[SCOPE_COUNT]; // each on its store's file system
    const char *stand_in;               // a temporary folder, if no other could be written
    Strings masks;
    Map stamps; // by path, of the task's files whose digests are in the keys of jobs
    Digest inside_programs;
    int interruption; // the signal that stopped the work, or 0
} Runner;

// The runner must stay where it is from here on.
bool runner_open(Runner *out, const Course *course, const RunnerOptions *options, Error *error);
void runner_dispose(Runner *runner);

// Call it before taking the digest of a task's file that jobs read later.
void runner_stamp_file(Runner *runner, const char *path_or_null);
// Fails for a stamped file that has changed, and for a store's damaged object or artifacts.
bool runner_check_unchanged(Runner *runner, const char *path, Error *error);

// Hides a folder from every sandbox.
void runner_mask(Runner *runner, const char *folder);
// A course, with those of its folders that are links to elsewhere.
void runner_mask_course(Runner *runner, const char *root);

#endif
