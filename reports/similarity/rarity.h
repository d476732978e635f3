// Who holds each fingerprint, which are common, and how much the others weigh.
#ifndef SIMILARITY_RARITY_H
#define SIMILARITY_RARITY_H

#include "similarity/corpus.h"

// Whole numbers, so that sums do not depend on their order.
typedef struct {
    uint32_t prints, weight;
} Amount;

// The prints that have the very same holders. Hundreds of copies of one answer make one bundle.
typedef struct PrintBundle {
    const uint32_t *holders; // indices of works, rising; two or more
    uint32_t count;
    Amount amount;
    struct PrintBundle *next; // with the same hash of its holders
} PrintBundle;

typedef struct {
    VEC(PrintBundle *) bundles;
    Amount *totals; // by work, without the common prints
    Prints common;  // a set
} Rarity;

Rarity rarity_count(Arena *arena, const Corpus *corpus);

#endif
