// Pieces of either side within a message: escaped, on one line, and cut when long.
#ifndef MATCH_QUOTE_H
#define MATCH_QUOTE_H

#include "match/comparison.h"

size_t count_characters(Bytes text);

// Where to start so that the byte at `focus` is among the `room` bytes that are shown.
size_t clip_start(Bytes text, size_t focus, size_t room);
void add_from(Buf *out, Bytes text, size_t start, size_t room);
// Both of these in one.
void add_clipped(Buf *out, Bytes text, size_t focus, size_t room);

void add_quoted(Buf *out, Bytes text, size_t focus);
// In quotes; a table's cells are set apart by single spaces.
void add_row(Buf *out, const Comparison *comparison, Bytes row);

#endif
