// The expected rows, arranged so that those which agree with a row of the output are found
// without trying all. Rows of the same text are one group. The groups are sorted by shape and key
// (row_key.h), and those that share both form a k-d tree over their points.
#ifndef MATCH_ROW_INDEX_H
#define MATCH_ROW_INDEX_H

#include "match/row_key.h"

// In the array a node is followed by its left subtree, and then by its right.
typedef struct {
    uint64_t shape, key;
    uint32_t dimensions, point; // `point` is an index into the coordinates
    uint32_t start;             // of its first row in the expected text
    uint32_t count, taken;      // its rows, and how many of them have a partner
    uint32_t turn;              // free groups are taken in this order
    uint32_t round;             // the last round of searching that reached it

    uint32_t right, axis;
    uint32_t first_turn;   // the least turn of a free group in the subtree
    uint32_t oldest_round; // no group in the subtree has a lesser round
    double split;          // NAN where the subtrees are not divided by a coordinate
} Group;

#define NO_TURN UINT32_MAX

typedef struct {
    uint32_t begin, end;
} Range;

typedef struct {
    const Comparison *comparison;
    Arena arena;
    Group *groups;
    uint32_t group_count;
    VEC(Range) shapes;
    Coordinates coordinates;
    double reach;
    size_t lead_column; // turns rise with the number in this column
} RowIndex;

void row_index_init(RowIndex *index, const Comparison *comparison);
void row_index_dispose(RowIndex *index);

// The tree, within `shape`, of the groups with this key; it may be empty.
Range row_index_tree(const RowIndex *index, Range shape, uint64_t key, size_t dimensions);
// Gives one of the group's rows a partner.
void row_index_take(RowIndex *index, Range tree, uint32_t group);

static inline Range left_of(const RowIndex *index, Range tree) {
    return (Range){tree.begin + 1, index->groups[tree.begin].right};
}

static inline Range right_of(const RowIndex *index, Range tree) {
    return (Range){index->groups[tree.begin].right, tree.end};
}

static inline uint32_t first_turn_of(const RowIndex *index, Range tree) {
    return tree.begin < tree.end ? index->groups[tree.begin].first_turn : NO_TURN;
}

static inline uint32_t least(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

#endif
