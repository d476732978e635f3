// A stretch of a source file that knows where it came from.
#ifndef SPLICE_EXCERPT_H
#define SPLICE_EXCERPT_H

#include "base/vec.h"

// Where a notebook cell that was appended to a file begins.
typedef struct {
    int line; // of the file; it stands for the cell's first, the one with %%writefile
    int cell;
} Seam;
typedef VEC(Seam) Seams;

typedef struct {
    const char *name; // as the compiler will print it
    Bytes text;
    int lines_before;
    Seams seams;
} Excerpt;

typedef struct {
    const char *file;
    int line;
} Position;

// `line` counts from the start of the excerpt.
Position excerpt_position(Arena *arena, const Excerpt *excerpt, int line);
// "answer.c:12", safe to show.
const char *excerpt_where(Arena *arena, const Excerpt *excerpt, int line);
// The name that the lines of an appended cell go by.
const char *excerpt_seam_name(Arena *arena, const Excerpt *excerpt, const Seam *seam);

// The line that holds `offset`.
Bytes line_around(Bytes text, size_t offset);
int count_line_ends(Bytes text);

#endif
