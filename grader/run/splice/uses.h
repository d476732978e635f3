#ifndef SPLICE_USES_H
#define SPLICE_USES_H

#include "splice/excerpt.h"
#include "splice/splice.h"

enum { USE_LIMIT = 1000 }; // that are kept of each name

// Adds the places where source text, before the preprocessor, calls one of `patterns` by name.
// False if a name is called on more than USE_LIMIT lines.
bool find_written_calls(NameUses *out, Arena *arena, const Excerpt *source,
                        const Strings *patterns);

#endif
