// Fits a Python or Java answer between its head and foot.
#ifndef SPLICE_SCRIPT_FRAME_H
#define SPLICE_SCRIPT_FRAME_H

#include "splice/layout.h"
#include "splice/script.h"

// As frame_cut. What is cut is turned into blanks, so lines stay. Imports are set aside in
// comparing, and those that the student added are kept.
Cut script_cut(Arena *arena, const Frame *frame, const Excerpt *file, Dialect dialect);
// Moves a Python answer to the indentation at which the head leaves off.
void script_indent(HandIn *hand_in, Part *part);
// All of it for one part: cuts, indents, and takes Java's imports out of the class.
void script_fit(HandIn *hand_in, Part *part);
// Blanks a stretch of the text, but for its line ends.
void script_blank(char *text, size_t start, size_t end);

#endif
