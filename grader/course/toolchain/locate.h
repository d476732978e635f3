// Runs a toolchain's `locate` command, which says where a runtime or a framework is installed.
#ifndef TOOLCHAIN_LOCATE_H
#define TOOLCHAIN_LOCATE_H

#include "base/vec.h"

// Each field holds what followed its name on a line of the command's output.
typedef struct {
    Strings program, mount, class_path, variable, version, missing;
} Located;

// A command that fails, or says something else, gives a `missing` that tells of it.
Located locate(Arena *arena, const Strings *command);

#endif
