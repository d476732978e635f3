// Compiles a tree into the artifact "program", or into objects to link against.
#ifndef EXECUTE_BUILD_H
#define EXECUTE_BUILD_H

#include "execute/job.h"
#include "splice/splice.h"
#include "toolchain/toolchain.h"

typedef struct {
    const Toolchain *toolchain;
    const Spliced *tree;
    Strings flags, link_flags;
    BuildRecipe recipe;
    Limits limits;
    Artifacts loans;    // the toolchain's parts, and the "library"
    Strings looked_for; // functions whose use in the student's text is recorded
    bool as_library;
    bool is_plain;      // without the toolchain's checking flags; set by the job itself
    Artifact shortcuts; // from build_shortcuts_job, or without a folder; no part of the key
} BuildOrder;

Job build_job(const BuildOrder *order);

// Trees that need no splice. `units` are the files to compile.
bool tree_of_files(Spliced *out, Arena *arena, const TaskFiles *files, const Strings *units,
                   Error *error);
// A program that starts and ends in good order, and does nothing between.
Spliced tree_of_empty_program(Arena *arena, const Toolchain *toolchain);

#endif
