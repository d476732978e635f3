// Tells a bare answer from a file that also holds the head or the foot, and cuts those off.
//
// Either mistake is a wrong grade. So a copy is cut only where it is exact, layout and comments
// aside; and one is called edited only if the file could not be a bare answer, because it defines
// again what the head or foot defines, or closes the brackets that the foot closes.
#ifndef SPLICE_FRAME_H
#define SPLICE_FRAME_H

#include "splice/excerpt.h"

// A head or foot that the task does not have has no name.
typedef struct {
    Excerpt head, foot;
} Frame;

typedef struct {
    Excerpt answer;
    const char *edit; // shows a line of an edited head or foot, or is NULL
    const char *hint; // or NULL
} FrameCut;

FrameCut frame_cut(Arena *arena, const Frame *frame, const Excerpt *file, bool is_cpp);

#endif
