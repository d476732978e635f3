// The {placeholders} of a toolchain's commands.
#ifndef TOOLCHAIN_VARIABLES_H
#define TOOLCHAIN_VARIABLES_H

#include "course/document.h"

typedef struct {
    const char *placeholder;
    Strings values;
} Variable;

typedef VEC(Variable) Variables;

void variables_set(Arena *arena, Variables *variables, const char *name, const char *value);
void variables_set_number(Arena *arena, Variables *variables, const char *name, long value);
// A word that holds this variable is repeated for each value, and dropped if there is none.
void variables_set_list(Arena *arena, Variables *variables, const char *name,
                        const Strings *values);

// Appends `words` with the known placeholders filled in; others stay as they are.
void variables_fill(Strings *out, Arena *arena, const Variables *variables, const Strings *words);

// Refuses a placeholder in a toolchain's file that nothing would ever fill in.
bool variables_check(Arena *arena, const Node *node, Error *error);

#endif
