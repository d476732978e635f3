// What builds and runs by hand share. Private to this folder.
#ifndef EXECUTE_BY_HAND_PARTS_H
#define EXECUTE_BY_HAND_PARTS_H

#include "base/units.h"
#include "execute/by_hand.h"
#include "toolchain/variables.h"

#define MAX_HAND_FILE_SIZE (512 * MIB)

const char *hand_replaced(Arena *arena, const char *text, const char *word, const char *by);
bool hand_copy_file(const char *to, const char *from, Error *error);
bool hand_write_loans(Arena *arena, const char *folder, const Artifacts *loans, Error *error);
Variables hand_variables_for(Arena *arena, const char *folder);
bool hand_write_environment(Arena *arena, const char *folder, const char *name,
                            const Strings *settings, Error *error);
// The start of a subshell, so that the user's own stays as it was.
const char *hand_opening(Arena *arena, const char *folder, const char *below,
                         const char *environment);
const char *hand_joined(Arena *arena, const Strings *words);
// The files that a tree's #line marks name, each as it was before the splice.
bool by_hand_unsplice(const Spliced *tree, const char *folder, Error *error);

#endif
