// When a cell or a row of the output counts as the expected one.
#ifndef MATCH_AGREE_H
#define MATCH_AGREE_H

#include "match/comparison.h"
#include "match/number.h"

#include <stdint.h>

// How many bytes at the start of `left` and of `right` are the same text, given ignore_case.
void common_start(size_t sizes[2], const Comparison *comparison, Bytes left, Bytes right);

bool has_tolerance(const Comparison *comparison);
// Of two cells that do not agree: the numbers that part them, if numbers do.
bool values_that_differ(long double *want, long double *got, const Comparison *comparison,
                        Bytes expected, Bytes actual);

MatchOutcome cells_agree(const Comparison *comparison, Cell expected, Bytes actual);
MatchOutcome rows_agree(const Comparison *comparison, Bytes expected, Bytes actual);

uint64_t hash_mix(uint64_t hash, uint64_t value);
uint64_t hash_number(const Number *number);
// Cells that agree without a tolerance or a pattern have the same hash.
uint64_t hash_cell(const Comparison *comparison, Bytes cell);

#endif
