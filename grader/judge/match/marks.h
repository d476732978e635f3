// Both sides of a table or text that differ, with the differences marked, for a page to show.
#ifndef MATCH_MARKS_H
#define MATCH_MARKS_H

#include "match/match.h"

enum { MARKED_ROWS = 40, MARKED_CELLS = 24 };

typedef struct {
    Bytes text;
    bool differs;
} MarkedCell;

typedef struct {
    size_t number; // counted from 1; 0 stands opposite a row that only the other side has
    bool follows_gap;
    bool is_cut; // it has further cells
    VEC(MarkedCell) cells;
} MarkedRow;

typedef struct {
    VEC(MarkedRow) rows; // as many on both sides
    size_t total;
} MarkedSide;

// Of long sides it has the first differences with the rows around them.
typedef struct {
    MarkedSide expected, actual;
    size_t first_cell; // of each row, counted from 0
} Marks;

// False if the sides cannot be compared.
bool match_marks(Marks *out, Arena *arena, MatchKind kind, Bytes expected, Bytes actual,
                 const MatchOptions *options);

#endif
