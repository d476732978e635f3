#ifndef SPLICE_USES_H
#define SPLICE_USES_H

#include "splice/excerpt.h"
#include "splice/splice.h"

// Adds the places where source text, before the preprocessor, calls one of `patterns` by name.
void find_written_calls(NameUses *out, Arena *arena, const Excerpt *source,
                        const Strings *patterns);

#endif
