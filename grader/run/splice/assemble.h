#ifndef SPLICE_ASSEMBLE_H
#define SPLICE_ASSEMBLE_H

#include "splice/layout.h"

// The text of a part as the compiler gets it: head, answer and foot, each under its own name and
// line numbers.
void assemble(Buf *out, const SourcePart *part);

#endif
