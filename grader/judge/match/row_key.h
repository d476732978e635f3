// A row boiled down so that its possible partners can be looked up: a hash of what must be equal,
// and a point made of the numbers that need only be near.
#ifndef MATCH_ROW_KEY_H
#define MATCH_ROW_KEY_H

#include "match/comparison.h"

#include <stdint.h>

typedef VEC(double) Coordinates;

// Equal for expected rows with patterns in the same columns. Fewer patterns give less; none, 0.
uint64_t row_shape(const Comparison *comparison, Bytes expected);

// Gives the hash and appends the point. The columns in which the expected row `model` has
// patterns are left out.
uint64_t row_key(Coordinates *point, Arena *arena, const Comparison *comparison, Bytes model,
                 Side side, Bytes row);

// Coordinates of numbers that agree are no further apart than this.
double coordinate_reach(double tolerance);

// The column in which the expected rows have the most distinct numbers; SIZE_MAX without a
// tolerance.
size_t most_varied_column(const Comparison *comparison);
// The coordinate of the row's number in that column, or 0 if it has none.
double row_coordinate(const Comparison *comparison, Side side, Bytes row, size_t column);

#endif
