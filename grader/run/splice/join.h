// Puts head, answer and foot together for a language that has no #line.
#ifndef SPLICE_JOIN_H
#define SPLICE_JOIN_H

#include "splice/layout.h"

// Adds to the map, which lives in `arena`, where each line came from.
void join(Buf *out, LineMap *map, Arena *arena, const SourcePart *part);

#endif
