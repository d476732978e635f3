// What a text defines at file scope, and so may not stand twice in one unit. Whatever is in doubt
// is left out: all under an #if, templates of classes, operators.
#ifndef SPLICE_DEFINITIONS_H
#define SPLICE_DEFINITIONS_H

#include "splice/pieces.h"

typedef struct {
    const Token *name;
    uint64_t key; // equal for two definitions that clash
    bool is_function, is_namespace;
    bool is_open; // the text ends inside it
} Definition;
typedef VEC(Definition) Definitions;

// `depth` is the number of brackets that are open where the pieces begin.
Definitions definitions_of(Arena *arena, Pieces pieces, int depth, bool is_cpp);
// The first of `theirs` that clashes with one of `ours`, or NULL.
const Definition *definitions_clash(const Definitions *ours, const Definitions *theirs);

#endif
