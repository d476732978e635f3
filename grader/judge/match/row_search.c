#include "match/row_search.h"

#include "match/agree.h"

#include <math.h>

// Work is counted in about the time it takes to read one byte of a row.
enum { WORK_PER_ROW = 8, AXES_PER_WORK = 8 };

bool row_search_gave_up(const RowSearch *search) {
    return search->work_left < 0 || search->pattern_undecided;
}

static Range find_tree(RowSearch *search, Range shape) {
    RowIndex *index = search->index;
    const Group *first = &index->groups[shape.begin];
    Bytes model = first->shape ? row_starting_at(index->comparison, SIDE_EXPECTED, first->start)
                               : bytes_of("");
    search->work_left -= WORK_PER_ROW + (int64_t)(search->row.size + model.size);
    search->point.count = 0;
    uint64_t key =
        row_key(&search->point, &index->arena, index->comparison, model, SIDE_ACTUAL, search->row);
    return row_index_tree(index, shape, key, search->point.count);
}

static bool is_near(RowSearch *search, const Group *group) {
    const RowIndex *index = search->index;
    uint32_t axis = 0;
    while (axis < group->dimensions && fabs(index->coordinates.items[group->point + axis] -
                                            search->point.items[axis]) <= index->reach)
        axis++;
    search->work_left -= axis / AXES_PER_WORK;
    return axis == group->dimensions;
}

static bool agrees(RowSearch *search, const Group *group) {
    if (!is_near(search, group))
        return false;
    const Comparison *comparison = search->index->comparison;
    Bytes expected = row_starting_at(comparison, SIDE_EXPECTED, group->start);
    search->work_left -= WORK_PER_ROW + (int64_t)(expected.size + search->row.size);
    MatchOutcome outcome = rows_agree(comparison, expected, search->row);
    search->pattern_undecided |= outcome == MATCH_UNDECIDED;
    return outcome == MATCH_HOLDS;
}

// The two subtrees; one that is out of the point's reach is made empty.
static void subtrees_in_reach(Range sides[2], RowSearch *search, Range tree) {
    const RowIndex *index = search->index;
    const Group *node = &index->groups[tree.begin];
    double past_split = isnan(node->split) ? 0 : search->point.items[node->axis] - node->split;
    const Range nothing = {0};
    sides[0] = past_split > index->reach ? nothing : left_of(index, tree);
    sides[1] = past_split < -index->reach ? nothing : right_of(index, tree);
    search->work_left -= 2;
}

typedef struct {
    uint32_t group, turn;
} Choice;

static void consider(Choice *best, RowSearch *search, uint32_t group) {
    const Group *node = &search->index->groups[group];
    if (node->taken < node->count && node->turn < best->turn && agrees(search, node))
        *best = (Choice){group, node->turn};
}

static void choose(Choice *best, RowSearch *search, Range tree) {
    const RowIndex *index = search->index;
    if (first_turn_of(index, tree) >= best->turn || row_search_gave_up(search))
        return;
    Range sides[2];
    subtrees_in_reach(sides, search, tree);
    int sooner = first_turn_of(index, sides[1]) < first_turn_of(index, sides[0]);
    bool node_first = index->groups[tree.begin].turn < first_turn_of(index, sides[sooner]);
    if (node_first)
        consider(best, search, tree.begin);
    choose(best, search, sides[sooner]);
    if (!node_first)
        consider(best, search, tree.begin);
    choose(best, search, sides[!sooner]);
}

bool row_search_take(uint32_t *group, RowSearch *search, Bytes row) {
    search->row = row;
    VEC_EACH (shape, &search->index->shapes) {
        if (row_search_gave_up(search))
            break;
        Range tree = find_tree(search, *shape);
        Choice best = {.turn = NO_TURN};
        choose(&best, search, tree);
        if (best.turn != NO_TURN) {
            row_index_take(search->index, tree, best.group);
            *group = best.group;
            return true;
        }
    }
    return false;
}

static uint32_t oldest_round_of(const RowIndex *index, Range tree) {
    return tree.begin < tree.end ? index->groups[tree.begin].oldest_round : UINT32_MAX;
}

static void reach(GroupList *reached, RowSearch *search, Range tree, uint32_t round) {
    RowIndex *index = search->index;
    if (oldest_round_of(index, tree) >= round || row_search_gave_up(search))
        return;
    Group *node = &index->groups[tree.begin];
    if (node->round < round && agrees(search, node)) {
        node->round = round;
        *VEC_ADD(&index->arena, reached) = tree.begin;
    }
    Range sides[2];
    subtrees_in_reach(sides, search, tree);
    reach(reached, search, sides[0], round);
    reach(reached, search, sides[1], round);
    node->oldest_round = least(node->round, least(oldest_round_of(index, left_of(index, tree)),
                                                  oldest_round_of(index, right_of(index, tree))));
}

void row_search_reach(GroupList *reached, RowSearch *search, Bytes row, uint32_t round) {
    search->row = row;
    VEC_EACH (shape, &search->index->shapes)
        if (!row_search_gave_up(search))
            reach(reached, search, find_tree(search, *shape), round);
}
