// Likely causes of a failed build that compilers point at badly. They are only guesses.
#ifndef SPLICE_HINTS_H
#define SPLICE_HINTS_H

#include "splice/frame.h"

// A character from a word processor, a bracket without its partner, or a misplaced #include; or
// NULL.
const char *hint_for(Arena *arena, const Frame *frame, const Excerpt *answer);

#endif
