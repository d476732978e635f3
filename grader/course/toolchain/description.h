// Reads toolchains/*.yaml. Private to this folder.
#ifndef TOOLCHAIN_DESCRIPTION_H
#define TOOLCHAIN_DESCRIPTION_H

#include "course/language.h"
#include "toolchain/toolchain.h"
#include "toolchain/variables.h"

// Applies the bundled file for `toolchain->name`, then the course's, for `toolchain->features`.
bool description_apply(Toolchain *toolchain, Arena *arena, const Language *language,
                       const Variables *variables, Error *error);
// A later NAME=value replaces an earlier one of the same name.
void description_set_variable(Arena *arena, Strings *environment, const char *setting);

#endif
