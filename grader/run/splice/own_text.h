// The student's own source text in a hand-in, for reading.
#ifndef SPLICE_OWN_TEXT_H
#define SPLICE_OWN_TEXT_H

#include "splice/excerpt.h"
#include "splice/splice.h"

typedef VEC(Excerpt) Excerpts;

// What would be compiled, under the names and line numbers that messages use, and without a copy
// of the head or the foot. Empty if no answer is found. `within` is as for splice_hand_in.
bool splice_own_text(Excerpts *out, Arena *arena, const Task *task, const Snapshot *snapshot,
                     const char *within, Error *error);
// Whether that text is all of a hand-in: the task asks for no report, picture or build file of its
// own.
bool splice_takes_only_text(const Task *task);

#endif
