// From bytes as they were saved or printed to the text that is compared.
#ifndef MATCH_PREPARE_H
#define MATCH_PREPARE_H

#include "match/comparison.h"

// Fills the comparison's text for each side, with LF line ends. For a regex, which is no text,
// the expected side stays empty.
void prepare_decode(Comparison *comparison, Bytes expected, Bytes actual);
// Drops the ignored lines and groups by rank. False if a pattern was undecided.
bool prepare_lines(Comparison *comparison, Side side);
// MATCH_HOLDS for a line in which one of ignore_lines is found.
MatchOutcome line_is_ignored(const Comparison *comparison, Bytes line);

#endif
