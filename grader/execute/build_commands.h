// The commands of a build. Private to this folder.
#ifndef EXECUTE_BUILD_COMMANDS_H
#define EXECUTE_BUILD_COMMANDS_H

#include "execute/box.h"
#include "execute/build.h"

typedef struct {
    VEC(Strings) steps;
    Strings executables; // where the result may lie, relative to the sandbox's root
} BuildCommands;

// May also put files into the box and add to its environment.
bool build_commands(BuildCommands *out, Box *box, const BuildOrder *order, Error *error);

// The tree's files that the toolchain compiles, spelled so that none looks like an option.
Strings build_units(Arena *arena, const BuildOrder *order);
// The compiler with all flags but the linker's.
Strings build_compiler(const Box *box, const BuildOrder *order);

#endif
