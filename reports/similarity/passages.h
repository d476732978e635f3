// Where the two hand-ins of a pair match.
#ifndef SIMILARITY_PASSAGES_H
#define SIMILARITY_PASSAGES_H

#include "similarity/ranking.h"

typedef struct {
    const Excerpt *file;
    size_t start, end;    // in its text
    Position first, last; // as its author knows the lines
} TextSpan;

// By their order in one hand-in, as for qsort.
int span_compare(const TextSpan *one, const TextSpan *other);

typedef struct {
    TextSpan sides[2];
    size_t tokens;
} Passage;

typedef struct {
    Excerpts files[2];
    VEC(Passage) passages; // in the first one's order; none overlaps another on either side
} Alignment;

// Reads both hand-ins again. Given and common prints make no passage.
bool alignment_find(Alignment *out, Arena *arena, const Ranking *ranking, const Pair *pair,
                    Error *error);

#endif
