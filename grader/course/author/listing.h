// Code that was copied from a web page.
#ifndef AUTHOR_LISTING_H
#define AUTHOR_LISTING_H

#include "base/error.h"
#include "base/vec.h"

// The code without shared indentation, and without line numbers: before each line, each on a line
// of its own, or all ahead of the code. Fails where numbers before the lines skip one.
bool listing_clean(const char **out, Arena *arena, const Strings *lines, Error *error);
// Without blank lines at either end, and without the indentation that all lines share.
const char *listing_trim(Arena *arena, const Strings *lines);

#endif
