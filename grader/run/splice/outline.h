// What the directives of one source text do. Those under #if 0 are left out.
#ifndef SPLICE_OUTLINE_H
#define SPLICE_OUTLINE_H

#include "base/vec.h"

enum { DIRECTIVE_LIMIT = 50000 };

typedef struct {
    const char *name;
    bool angled;
    bool only_possible; // asked about with __has_include, or a macro's value
} Include;
typedef VEC(Include) Includes;

typedef struct {
    const char *name;
    int line;
    size_t start, end;
    bool removes;    // #undef, or #pragma pop_macro
    bool is_default; // directly under an #ifndef
} MacroLine;

typedef struct {
    Includes includes;
    bool computes_include; // #include MACRO
    Includes macro_values; // what such a macro may name
    VEC(MacroLine) macros;
    size_t directives; // those beyond DIRECTIVE_LIMIT are only counted
    // The first line of each of these, or 0.
    int line_directive, system_header_pragma, spill_line;
    const char *spill; // why the text would swallow or cut into what is put around it
} Outline;

Outline outline_of(Arena *arena, Bytes text);
bool outline_defines(const Outline *outline, const char *name);

#endif
