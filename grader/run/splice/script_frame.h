// Fits a Python or Java answer between its head and foot.
#ifndef SPLICE_SCRIPT_FRAME_H
#define SPLICE_SCRIPT_FRAME_H

#include "splice/layout.h"
#include "splice/script.h"

// As frame_cut. What is cut is turned into blanks, so lines stay. Imports are set aside in
// comparing, and those that the student added are kept. So is Python code of theirs ahead of the
// head's copy, which ends at the offset `lead`; that is 0 if there is none.
FrameCut script_cut(size_t *lead, Arena *arena, const Frame *frame, const Excerpt *file,
                    Dialect dialect);
// The indentation at which a Python head leaves off.
Bytes script_wanted_indent(Arena *arena, const Frame *frame);
// Takes a Python answer's first imports, and all before `lead`, out of the head's open block.
void script_lift(Arena *arena, SourcePart *part, size_t lead);
// Refuses a Python answer that would only define the head's open function again, inside it.
void script_refuse_repetition(HandInFiles *hand_in, const SourcePart *part);
// Takes the statements out of the answer, to stand after that line of the head.
void script_move_into_head(Arena *arena, SourcePart *part, const Statements *statements, int line);
// Moves a Python answer to the wanted indentation.
void script_indent(HandInFiles *hand_in, SourcePart *part);
// All of it for one part: cuts, indents, and takes imports out of the head's block.
void script_fit(HandInFiles *hand_in, SourcePart *part);
// Blanks a stretch of the text, but for its line ends.
void script_blank(char *text, size_t start, size_t end);

#endif
