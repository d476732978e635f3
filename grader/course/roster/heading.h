// Compares headings, in which case, spaces and punctuation do not count.
#ifndef ROSTER_HEADING_H
#define ROSTER_HEADING_H

#include "base/vec.h"

#include <stdint.h>

#define NO_COLUMN SIZE_MAX

// "HW 1.1" is "hw1-1", but not "hw11". Text without a letter or digit is the same as nothing.
bool heading_same(Bytes left, Bytes right);
// `names` are alternatives: "Grade|Bewertung".
bool heading_is(Bytes heading, const char *names);
// The column with the earliest of the `names` that any has, or NO_COLUMN.
size_t headings_find(const Strings *headings, const char *names);
// "a", "b", "c", cut short if there are very many.
const char *headings_shown(Arena *arena, const Strings *headings);

#endif
