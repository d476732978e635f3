// Puts into words how two rows differ at a spot.
#ifndef MATCH_DIFFERENCE_H
#define MATCH_DIFFERENCE_H

#include "match/excerpt.h"

// `cell 4: expected 21, got 19`, or for text `column 7: expected "...", got "..."`.
void add_difference(Buf *out, const Comparison *comparison, const Spot *spot, Bytes expected,
                    Bytes actual);
// Lines, if any, on what is hard to see: white space, case, how far off a number is.
void add_hints(Buf *out, const Comparison *comparison, const Spot *spot, Bytes expected,
               Bytes actual);
// ` (expected 4 rows, got 5)`
void add_counts(Buf *out, const char *what, size_t expected, size_t actual);

#endif
