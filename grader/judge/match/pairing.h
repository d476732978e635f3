// Pairs as many rows as can be paired: a maximum bipartite matching. Taking the first partner
// that agrees is not enough, because under patterns or a tolerance another row may need it.
#ifndef MATCH_PAIRING_H
#define MATCH_PAIRING_H

#include "match/comparison.h"

#include <stdint.h>

typedef enum {
    EFFORT_VERDICT, // a grade depends on the answer
    EFFORT_HINT,    // only a message does
} Effort;

// Rows are named by where they start in their side's text.
typedef struct {
    bool finished; // else a limit was reached, and there may be more rows without a partner
    bool pattern_undecided;
    uint32_t *left_over; // rows of the output without a partner
    size_t left_over_count;
    size_t unpaired_count; // of expected rows; known only when finished
    struct {
        uint32_t start, wanted, found; // how often it is expected, and how often it has a partner
    } first_unpaired;
} Pairing;

Pairing pair_rows(const Comparison *comparison, Effort effort);
void pairing_dispose(Pairing *pairing);

#endif
