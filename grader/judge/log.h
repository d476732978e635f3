// Reads a compiler's log. Private to this folder.
#ifndef JUDGE_LOG_H
#define JUDGE_LOG_H

#include "base/buf.h"

typedef struct {
    Bytes before; // the lines that lead up to it, since the last error or warning
    Bytes line;
    Bytes after; // up to the next error
} Diagnostic;

// Takes all up to and with the next error's line off `rest`. False when there is none.
bool log_next_error(Diagnostic *out, Bytes *rest);
// Whether the line is about a file with the last step of `path`, which may be NULL.
bool log_is_in_file(Arena *arena, Bytes line, const char *path);
// Escaped, and cut to a readable length.
const char *log_shown(Arena *arena, Bytes line);

#endif
