// What the steps of one comparison share, and how they read rows and cells. In exact text, every
// line is a row of one cell.
#ifndef MATCH_COMPARISON_H
#define MATCH_COMPARISON_H

#include "match/pattern.h"

// For qsort: -1, 0 or 1.
#define ORDER(left, right) (((left) > (right)) - ((left) < (right)))

typedef enum { SIDE_EXPECTED, SIDE_ACTUAL } Side;

typedef struct {
    MatchKind kind;
    const MatchOptions *options;
    Bytes separator; // empty for runs of blanks
    Patterns *patterns;
    Buf text[2]; // by Side, once prepared; lines end in LF
} Comparison;

Comparison comparison_start(MatchKind kind, const MatchOptions *options);
void comparison_dispose(Comparison *comparison);
// "row" in a table, "line" in text.
const char *row_word(const Comparison *comparison);

static inline bool is_blank(char sign) {
    return sign == ' ' || sign == '\t';
}
Bytes trim_blanks(Bytes text);

// Takes the next row off `rest`. False when none is left.
bool next_row(Bytes *row, Bytes *rest, const Comparison *comparison);
size_t count_rows(const Comparison *comparison, Side side);
// Counted from 0; the row must exist.
Bytes row_at(const Comparison *comparison, Side side, size_t index);
Bytes row_starting_at(const Comparison *comparison, Side side, size_t start);
// The number, counted from 0, of the row that starts there.
size_t row_number(const Comparison *comparison, Side side, size_t start);
// A row of a table that introduces those after it, as "result:" does.
bool is_heading(const Comparison *comparison, Bytes row);

typedef struct {
    Bytes text;
    bool is_pattern;
} Cell;

typedef struct {
    const Comparison *comparison;
    Bytes rest;
    bool allows_patterns, ended;
} Cells;

Cells cells_of(const Comparison *comparison, Side side, Bytes row);
bool next_cell(Cell *cell, Cells *cells);
size_t count_cells(const Comparison *comparison, Side side, Bytes row);
// False when the row has no such column.
bool cell_at(Cell *cell, const Comparison *comparison, Side side, Bytes row, size_t column);
// What is between the braces.
Bytes cell_pattern(Cell cell);

#endif
