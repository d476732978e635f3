// Text for a POSIX shell.
#ifndef BASE_SHELL_H
#define BASE_SHELL_H

#include "base/memory.h"

// As one word, quoted only if it has to be. Not for the first word of a command, if it holds "=".
const char *shell_word(Arena *arena, const char *text);

#endif
