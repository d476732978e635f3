// The parts of a message that show the two sides. All of it is escaped and of bounded size.
#ifndef MATCH_EXCERPT_H
#define MATCH_EXCERPT_H

#include "match/comparison.h"

// A place on both sides, counted from 0. A row or a cell may be one past the last.
typedef struct {
    size_t row[2]; // by Side
    bool has_cell; // else whole rows are meant
    size_t cell;
    size_t byte[2]; // within the cell
} Spot;

// The first cell and byte in which two rows differ.
void spot_difference(Spot *spot, const Comparison *comparison, Bytes expected, Bytes actual);

// The rows around the spot, expected and then actual.
void add_excerpts(Buf *out, const Comparison *comparison, const Spot *spot);
// The first lines of the output.
void add_output_start(Buf *out, const Comparison *comparison);

#endif
