// What a student starts from, made from the solution without giving it away.
#ifndef AUTHOR_STARTER_H
#define AUTHOR_STARTER_H

#include "author/marks.h"

// An empty body for `main` and each function of the answer that the head or the foot names, and
// nothing else of the answer. Where there is none, only a comment.
const char *starter_for(Arena *arena, const Cut *cut, bool is_c);

#endif
