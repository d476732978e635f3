// A command line as the `args` of a test. Private to this module.
#ifndef AUTHOR_ARGUMENTS_H
#define AUTHOR_ARGUMENTS_H

#include "base/vec.h"

// Splits at white space, but not within quotes. False if a quote is not closed.
bool command_line_split(Strings *out, Arena *arena, const char *text);
// A line of tests.yaml, in which no word is a placeholder; nothing for an empty list.
void command_line_write(Buf *out, const Strings *words);

#endif
