// The start of a head, which is the same in every hand-in and so can be compiled once.
#ifndef SPLICE_PREAMBLE_H
#define SPLICE_PREAMBLE_H

#include "splice/splice.h"

// Whole lines of a spliced file: the head's line mark, then its #include <...> and #define lines up
// to the last such #include before anything else. Empty if there is none. It points into `file`.
Bytes preamble_of(const TreeFile *file);
// The file with its preamble's lines left empty, so that all others keep their numbers.
void preamble_leave_out(Buf *out, const TreeFile *file);

#endif
