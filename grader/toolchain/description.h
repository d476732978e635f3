// Reads toolchains/*.yaml. Private to this folder.
#ifndef TOOLCHAIN_DESCRIPTION_H
#define TOOLCHAIN_DESCRIPTION_H

#include "toolchain/toolchain.h"
#include "toolchain/variables.h"

// Applies the bundled file for `toolchain->name`, then the course's, for `toolchain->features`.
bool description_apply(Toolchain *toolchain, Arena *arena, const Course *course,
                       const Variables *variables, Error *error);

#endif
