// The ways to compare, once both sides are prepared. Each writes as match_output does.
#ifndef MATCH_COMPARE_H
#define MATCH_COMPARE_H

#include "match/comparison.h"

MatchOutcome compare_in_order(Buf *message, const Comparison *comparison);
MatchOutcome compare_in_any_order(Buf *message, const Comparison *comparison);

// As match_count does.
bool count_right_cells(MatchCount *out, const Comparison *comparison);
bool count_right_rows(MatchCount *out, const Comparison *comparison);

#endif
