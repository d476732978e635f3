// Keeps a hand-in's spliced source, with the commands that build and run it outside the sandbox.
#ifndef TRIAL_KEEPING_H
#define TRIAL_KEEPING_H

#include "assess/assessment.h"
#include "execute/by_hand.h"

typedef struct {
    const char *label;
    HandRun commands;
} KeptRun;

// Runs share a build unless their sanitizers differ.
typedef struct {
    const Tools *tools;
    HandBuild commands;
    HandBuild for_debugger; // without a `build` where gdb is of no use
    VEC(KeptRun) runs;
} KeptBuild;
typedef VEC(KeptBuild) KeptBuilds;

// Replaces `folder`. Nothing is kept of a hand-in that could not be spliced, nor for a run that is
// not selected, cannot be done here, or is hidden (unless `hidden_too`).
bool keeping_make(KeptBuilds *out, Arena *arena, const Assessment *read, const char *folder,
                  bool hidden_too, Error *error);

#endif
