// Decimal numbers of any length, as programs print them.
#ifndef MATCH_NUMBER_H
#define MATCH_NUMBER_H

#include "base/buf.h"

#include <stdint.h>

typedef enum { NUMBER_DECIMAL, NUMBER_INFINITY, NUMBER_NAN } NumberKind;

// Equal numbers have equal fields, but for where the point is in `digits`.
typedef struct {
    NumberKind kind;
    bool negative;
    Bytes digits;     // from the first to the last that is not 0; may hold the point
    int64_t exponent; // the value is 0.DIGITS times ten to this power
} Number;

// Takes the whole text or returns false.
bool number_parse(Number *out, Bytes text);
bool number_equal(const Number *left, const Number *right);

// A number in a cell, with the text before it.
typedef struct {
    Bytes before;
    Number number;
    bool is_exact; // a whole number with text attached, as in an index or a date
} CellNumber;

// The next one from `*at`, which starts as 0. If there is none, `before` is the rest of the cell.
bool number_next_in_cell(CellNumber *out, Bytes cell, size_t *at);

// False for NaN, infinity and what overflows a double: no tolerance applies to those.
bool number_value(long double *out, const Number *number);
// The greatest difference from `expected` that passes.
long double number_allowance(long double expected, double tolerance);
bool number_agrees(const Number *expected, const Number *actual, double tolerance);

#endif
