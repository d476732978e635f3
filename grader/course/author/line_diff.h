// How a file changes, for people to read.
#ifndef AUTHOR_LINE_DIFF_H
#define AUTHOR_LINE_DIFF_H

#include "base/buf.h"

enum { USUAL_DIFF_LINES = 40 };

// The first lines of a unified diff, safe to show. With `as_table`, spacing does not count.
void line_diff_write(Buf *out, Bytes before, Bytes after, bool as_table, size_t most_lines);

#endif
