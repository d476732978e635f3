// All that one call of pargrade works with: the course, the machine, and where things are kept.
#ifndef BATCH_WORKSHOP_H
#define BATCH_WORKSHOP_H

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
    int nodes; // of the Slurm job that this call is part of; else 0
} WorkshopOptions;

typedef struct {
    Arena arena;
    WorkshopOptions options;
    const Course *course;
    Machine machine;
    Store stores[SCOPE_COUNT];
    ScratchFolder scratch[SCOPE_COUNT]; // each on its store's file system
    const char *stand_in;               // a temporary folder, if no other could be written
    Strings masks;
    Digest inside_programs;
    int interruption; // the signal that stopped the work, or 0
} Workshop;

// The workshop must stay where it is from here on.
bool workshop_open(Workshop *out, const Course *course, const WorkshopOptions *options,
                   Error *error);
void workshop_dispose(Workshop *workshop);

// Hides a folder from every sandbox.
void workshop_mask(Workshop *workshop, const char *folder);
// A course, with those of its folders that are links to elsewhere.
void workshop_mask_course(Workshop *workshop, const char *root);
const char *workshop_state_folder(Arena *arena, const Course *course);

#endif
