// A task around given code, as `new --solution` and `import` both make it.
#ifndef AUTHOR_SKETCH_H
#define AUTHOR_SKETCH_H

#include "author/draft.h"

// What the author says of the runs. Empty lists for what was not said.
typedef struct {
    Strings ranks, threads;
} Counts;

// Starts as {0}.
typedef struct {
    const char *title, *language;
    const char *head, *foot, *starter, *statement; // their text
    const char *timeout;
    Strings supplied;
    bool mpi, openmp, nccl;
    bool looks_like_cpp, looks_like_cuda;
} Sketch;

// Appends "2,4" or "2 4" as numbers. `option` is for the message.
bool counts_parse(Strings *out, Arena *arena, const char *option, const char *text, Error *error);
// A line of tests.yaml, such as "  ranks: [2, 4]"; nothing for an empty list.
void counts_write(Buf *out, const char *key, const Strings *counts);

// Notes what the code uses and which language it looks like; comments and strings do not count.
void sketch_study(Sketch *sketch, const char *code);
// "c", "c++" or "cuda" for a source file's extension, in either case; else NULL.
const char *language_of_extension(const char *written);
// The name for one of the task's sources, such as "answer.cpp"; NULL for another language.
const char *sketch_file(Arena *arena, const Sketch *sketch, const char *stem);
// Adds task.yaml, the statement, the starter, and the head and the foot unless they are blank.
void sketch_write(Draft *draft, const Sketch *sketch);

#endif
