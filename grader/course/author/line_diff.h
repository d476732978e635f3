// What a recording would change in a file, for people to read.
#ifndef AUTHOR_LINE_DIFF_H
#define AUTHOR_LINE_DIFF_H

#include "base/buf.h"

// The first 40 lines of a unified diff, safe to show. With `as_table`, spacing does not count.
void line_diff_write(Buf *out, Bytes before, Bytes after, bool as_table);

#endif
