// Finds the functions that `require` and `forbid` name in a student's Python or Java.
#ifndef SPLICE_SCRIPT_USES_H
#define SPLICE_SCRIPT_USES_H

#include "splice/script.h"
#include "splice/splice.h"

#include "splice/excerpt.h"

// The first use of each name: a call, a member, a method reference or an import, outside comments
// and strings. A function of that name that the text defines is none. A name may have dots, and may
// end in *.
void script_find_uses(NameUses *out, Arena *arena, const Excerpt *text, Dialect dialect,
                      const Strings *names);

#endif
