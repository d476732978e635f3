// The pairs of hand-ins that have most in common. docs/similarity.md says how they are scored.
#ifndef SIMILARITY_RANKING_H
#define SIMILARITY_RANKING_H

#include "similarity/corpus.h"

enum { GROUP_PERCENT = 70, MOST_PAIRS_OF_GROUP = 10 };

typedef struct {
    const OwnWork *works[2]; // the first is of the class
    int percents[2];         // of each one's own code that the other has too
    int percent;    // the greater, or more if both are unusually long: padding hides nothing
    size_t prints;  // that they share
    size_t group;   // its number from 1, if both are in one; else 0
    bool identical; // byte for byte
} Pair;

// Three or more, linked by pairs of GROUP_PERCENT.
typedef VEC(const OwnWork *) Group;

typedef struct {
    const Corpus *corpus;
    VEC(Pair) pairs;
    VEC(Group) groups;
    Prints common;
    size_t compared;    // works
    int median_percent; // of all pairs
} Ranking;

// Also marks the works that are too short to tell.
Ranking ranking_make(Corpus *corpus, size_t most_pairs);

#endif
