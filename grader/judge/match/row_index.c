#include "match/row_index.h"

#include "match/agree.h"

#include <math.h>

// Below this depth subtrees are plainly halved, which bounds the recursion.
enum { DEEPEST_SPLIT = 96 };

static uint64_t hash_bytes(Bytes bytes) {
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes.size; i++)
        hash = hash_mix(hash, (unsigned char)bytes.data[i]);
    return hash;
}

static Bytes text_of(const RowIndex *index, const Group *group) {
    return row_starting_at(index->comparison, SIDE_EXPECTED, group->start);
}

static void gather_groups(RowIndex *index) {
    const Comparison *comparison = index->comparison;
    size_t rows = count_rows(comparison, SIDE_EXPECTED), places = 2 * rows + 1;
    // Both have room for rows that all differ; pages that stay untouched cost nothing.
    index->groups = xalloc(rows * sizeof *index->groups);
    uint32_t *known = xalloc(places * sizeof *known); // a group's number, counted from 1
    Bytes row, text = buf_bytes(&comparison->text[SIDE_EXPECTED]);
    for (Bytes rest = text; next_row(&row, &rest, comparison);) {
        size_t place = hash_bytes(row) % places;
        while (known[place] && !bytes_equal(row, text_of(index, &index->groups[known[place] - 1])))
            place = (place + 1) % places;
        if (!known[place]) {
            index->groups[index->group_count].start = (uint32_t)(row.data - text.data);
            known[place] = ++index->group_count;
        }
        index->groups[known[place] - 1].count++;
    }
    free(known);
}

static void describe(RowIndex *index, Group *group) {
    const Comparison *comparison = index->comparison;
    Bytes row = text_of(index, group);
    group->shape = row_shape(comparison, row);
    group->point = (uint32_t)index->coordinates.count;
    group->key = row_key(&index->coordinates, &index->arena, comparison,
                         group->shape ? row : bytes_of(""), SIDE_EXPECTED, row);
    group->dimensions = (uint32_t)index->coordinates.count - group->point;
    // Kept here until the turns are given out.
    group->split = row_coordinate(comparison, SIDE_EXPECTED, row, index->lead_column);
}

static int order_keys(const Group *left, const Group *right) {
    if (left->shape != right->shape)
        return ORDER(left->shape, right->shape);
    if (left->key != right->key)
        return ORDER(left->key, right->key);
    return ORDER(left->dimensions, right->dimensions);
}

static int order_groups(const void *left_group, const void *right_group) {
    const Group *left = left_group, *right = right_group;
    int order = order_keys(left, right);
    order = order ? order : ORDER(left->split, right->split);
    return order ? order : ORDER(left->start, right->start);
}

static double coordinate(const RowIndex *index, uint32_t group, uint32_t axis) {
    return index->coordinates.items[index->groups[group].point + axis];
}

// Halves the widest extent of `range`. Halving by count would leave equal numbers on both sides.
static void choose_split(Group *node, const RowIndex *index, Range range) {
    double widest = index->reach;
    for (uint32_t axis = 0; axis < node->dimensions; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t group = range.begin; group < range.end; group++) {
            double value = coordinate(index, group, axis);
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        if (high - low > widest) {
            widest = high - low;
            node->axis = axis;
            node->split = (low + high) / 2;
        }
    }
}

// Moves the groups below the node's split to the front, and gives where the others begin.
static uint32_t partition(RowIndex *index, const Group *node, Range range) {
    uint32_t border = range.begin;
    for (uint32_t group = range.begin; group < range.end; group++) {
        if (coordinate(index, group, node->axis) < node->split) {
            Group moved = index->groups[group];
            index->groups[group] = index->groups[border];
            index->groups[border++] = moved;
        }
    }
    return border;
}

static void update_first_turn(RowIndex *index, Range tree) {
    Group *node = &index->groups[tree.begin];
    uint32_t below = least(first_turn_of(index, left_of(index, tree)),
                           first_turn_of(index, right_of(index, tree)));
    node->first_turn = node->taken < node->count ? least(node->turn, below) : below;
}

static void build_tree(RowIndex *index, Range tree, int depth) {
    if (tree.begin == tree.end)
        return;
    Group *node = &index->groups[tree.begin];
    Range rest = {tree.begin + 1, tree.end};
    node->split = NAN;
    if (depth < DEEPEST_SPLIT)
        choose_split(node, index, rest);
    node->right = isnan(node->split) ? (rest.begin + rest.end) / 2 : partition(index, node, rest);
    build_tree(index, left_of(index, tree), depth + 1);
    build_tree(index, right_of(index, tree), depth + 1);
    update_first_turn(index, tree);
}

static void build_trees(RowIndex *index) {
    Group *groups = index->groups;
    for (Range tree = {0}; tree.begin < index->group_count; tree.begin = tree.end) {
        for (; tree.end < index->group_count && !order_keys(&groups[tree.begin], &groups[tree.end]);
             tree.end++)
            groups[tree.end].turn = tree.end;
        if (!tree.begin || groups[tree.begin - 1].shape != groups[tree.begin].shape)
            VEC_ADD(&index->arena, &index->shapes)->begin = tree.begin;
        index->shapes.items[index->shapes.count - 1].end = tree.end;
        build_tree(index, tree, 0);
    }
}

void row_index_init(RowIndex *index, const Comparison *comparison) {
    *index = (RowIndex){
        .comparison = comparison,
        .reach = coordinate_reach(comparison->options->tolerance),
        .lead_column = most_varied_column(comparison),
    };
    gather_groups(index);
    for (uint32_t group = 0; group < index->group_count; group++)
        describe(index, &index->groups[group]);
    qsort(index->groups, index->group_count, sizeof *index->groups, order_groups);
    build_trees(index);
}

void row_index_dispose(RowIndex *index) {
    free(index->groups);
    arena_dispose(&index->arena);
}

// The first group in `range` whose order against `wanted` is at least `order`.
static uint32_t bisect(const RowIndex *index, Range range, const Group *wanted, int order) {
    while (range.begin < range.end) {
        uint32_t middle = (range.begin + range.end) / 2;
        if (order_keys(&index->groups[middle], wanted) < order)
            range.begin = middle + 1;
        else
            range.end = middle;
    }
    return range.begin;
}

Range row_index_tree(const RowIndex *index, Range shape, uint64_t key, size_t dimensions) {
    Group wanted = {
        .shape = index->groups[shape.begin].shape, .key = key, .dimensions = (uint32_t)dimensions};
    return (Range){bisect(index, shape, &wanted, 0), bisect(index, shape, &wanted, 1)};
}

void row_index_take(RowIndex *index, Range tree, uint32_t group) {
    Group *node = &index->groups[tree.begin];
    if (group == tree.begin)
        node->taken++;
    else
        row_index_take(index, group < node->right ? left_of(index, tree) : right_of(index, tree),
                       group);
    update_first_turn(index, tree);
}
