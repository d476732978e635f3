// Looks up the expected rows that agree with a row of the output, within an allowance of work.
#ifndef MATCH_ROW_SEARCH_H
#define MATCH_ROW_SEARCH_H

#include "match/row_index.h"

typedef VEC(uint32_t) GroupList;

typedef struct {
    RowIndex *index;
    int64_t work_left;
    bool pattern_undecided;
    Bytes row; // the one being looked up, and its point
    Coordinates point;
} RowSearch;

// After this, searches may miss groups.
bool row_search_gave_up(const RowSearch *search);

// Takes a free row that agrees: of the shape with the fewest patterns, and there the first in turn.
bool row_search_take(uint32_t *group, RowSearch *search, Bytes row);
// Appends every agreeing group whose round is before `round`, and moves it to that round.
void row_search_reach(GroupList *reached, RowSearch *search, Bytes row, uint32_t round);

#endif
