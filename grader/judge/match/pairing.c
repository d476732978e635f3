#include "match/pairing.h"

#include "match/row_search.h"

enum {
    VERDICT_WORK = 400000000,
    VERDICT_WORK_PER_BYTE = 64,
    HINT_WORK = 50000000,
};

#define NONE UINT32_MAX

// Each expected row is a seat, and the seats of a group lie side by side.
typedef struct {
    uint32_t first;
    uint32_t cursor; // where the last search among them succeeded; the next one starts there
} Seats;

// How a group was reached: by the row in `seat`, which belongs to the group of an earlier step.
typedef struct {
    uint32_t step, seat;
} Origin;

typedef struct {
    RowIndex index;
    RowSearch search;
    Seats *seats;     // by group
    uint32_t *seated; // by seat: a row of the output
    size_t free_seats;
    uint32_t round;
    GroupList steps;
    VEC(Origin) origins; // by step
} Matcher;

static Bytes output_row(const Matcher *matcher, uint32_t start) {
    return row_starting_at(matcher->index.comparison, SIDE_ACTUAL, start);
}

static bool take_free_seat(Matcher *matcher, uint32_t row) {
    uint32_t group;
    if (!matcher->free_seats ||
        !row_search_take(&group, &matcher->search, output_row(matcher, row)))
        return false;
    matcher->seated[matcher->seats[group].first + matcher->index.groups[group].taken - 1] = row;
    matcher->free_seats--;
    return true;
}

static void add_steps(Matcher *matcher, uint32_t row, Origin origin) {
    row_search_reach(&matcher->steps, &matcher->search, output_row(matcher, row), matcher->round);
    while (matcher->origins.count < matcher->steps.count)
        *VEC_ADD(&matcher->index.arena, &matcher->origins) = origin;
}

// The row in `vacated` has moved on. Each row on the way there moves up, and `row` comes last.
static void move_up(Matcher *matcher, Origin vacated, uint32_t row) {
    while (vacated.step != NONE) {
        Origin origin = matcher->origins.items[vacated.step];
        matcher->seated[vacated.seat] = origin.step == NONE ? row : matcher->seated[origin.seat];
        vacated = origin;
    }
}

// Tries to move one row of the step's group to a free seat elsewhere.
static bool vacate(Origin *vacated, Matcher *matcher, uint32_t step) {
    uint32_t group = matcher->steps.items[step], count = matcher->index.groups[group].taken;
    Seats *seats = &matcher->seats[group];
    for (uint32_t tried = 0; tried < count && !row_search_gave_up(&matcher->search); tried++) {
        *vacated = (Origin){step, seats->first + seats->cursor};
        seats->cursor = (seats->cursor + 1) % count;
        if (take_free_seat(matcher, matcher->seated[vacated->seat]))
            return true;
        add_steps(matcher, matcher->seated[vacated->seat], *vacated);
    }
    return false;
}

// A breadth-first search for an augmenting path from a row that found no free seat.
static bool make_room(Matcher *matcher, uint32_t row) {
    if (!matcher->free_seats)
        return false;
    matcher->round++;
    matcher->steps.count = matcher->origins.count = 0;
    add_steps(matcher, row, (Origin){NONE, NONE});
    for (uint32_t step = 0; step < matcher->steps.count; step++) {
        Origin vacated;
        if (vacate(&vacated, matcher, step)) {
            move_up(matcher, vacated, row);
            return true;
        }
    }
    // No later path leads through these groups either.
    for (size_t step = 0; step < matcher->steps.count; step++)
        matcher->index.groups[matcher->steps.items[step]].round = NONE;
    return false;
}

typedef struct __attribute__((packed, aligned(4))) {
    double lead;
    uint32_t start;
} SweptRow;

static int order_swept_rows(const void *left_row, const void *right_row) {
    const SweptRow *left = left_row, *right = right_row;
    int order = ORDER(left->lead, right->lead);
    return order ? order : ORDER(left->start, right->start);
}

// When rows come in rising order and each takes the lowest seat it can, a column of numbers that
// crowd within the tolerance is paired at the first try.
static void sort_by_lead(uint32_t *rows, size_t count, const Matcher *matcher) {
    const RowIndex *index = &matcher->index;
    SweptRow *swept = xresize(NULL, count, sizeof *swept);
    for (size_t i = 0; i < count; i++) {
        Bytes row = output_row(matcher, rows[i]);
        swept[i].lead = row_coordinate(index->comparison, SIDE_ACTUAL, row, index->lead_column);
        swept[i].start = rows[i];
    }
    qsort(swept, count, sizeof *swept, order_swept_rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = swept[i].start;
    free(swept);
}

static void list_output_rows(Pairing *pairing, const Matcher *matcher) {
    const Comparison *comparison = matcher->index.comparison;
    size_t count = count_rows(comparison, SIDE_ACTUAL);
    pairing->left_over = xalloc(count * sizeof *pairing->left_over);
    Bytes row, text = buf_bytes(&comparison->text[SIDE_ACTUAL]);
    for (Bytes rest = text; next_row(&row, &rest, comparison);)
        pairing->left_over[pairing->left_over_count++] = (uint32_t)(row.data - text.data);
    // A flood of output is wrong in any order, and not worth the memory.
    if (matcher->index.lead_column != SIZE_MAX && matcher->index.group_count > 1 &&
        count <= 2 * matcher->free_seats)
        sort_by_lead(pairing->left_over, count, matcher);
}

static void lay_out_seats(Matcher *matcher) {
    const RowIndex *index = &matcher->index;
    matcher->seats = xalloc(index->group_count * sizeof *matcher->seats);
    for (uint32_t group = 0; group < index->group_count; group++) {
        matcher->seats[group].first = (uint32_t)matcher->free_seats;
        matcher->free_seats += index->groups[group].count;
    }
    matcher->seated = xalloc(matcher->free_seats * sizeof *matcher->seated);
}

// Keeps the rows for which `place` failed before any limit was reached.
static void place_each(Pairing *pairing, Matcher *matcher, bool (*place)(Matcher *, uint32_t)) {
    size_t kept = 0;
    for (size_t i = 0; i < pairing->left_over_count && !row_search_gave_up(&matcher->search); i++)
        if (!place(matcher, pairing->left_over[i]) && !row_search_gave_up(&matcher->search))
            pairing->left_over[kept++] = pairing->left_over[i];
    pairing->left_over_count = kept;
}

static void find_first_unpaired(Pairing *pairing, const RowIndex *index) {
    pairing->first_unpaired.start = NONE;
    for (uint32_t i = 0; i < index->group_count; i++) {
        const Group *group = &index->groups[i];
        if (group->taken < group->count && group->start < pairing->first_unpaired.start) {
            pairing->first_unpaired.start = group->start;
            pairing->first_unpaired.wanted = group->count;
            pairing->first_unpaired.found = group->taken;
        }
    }
}

static int64_t work_allowed(const Comparison *comparison, Effort effort) {
    int64_t size = (int64_t)comparison->text[SIDE_EXPECTED].size;
    return effort == EFFORT_HINT ? HINT_WORK : VERDICT_WORK + VERDICT_WORK_PER_BYTE * size;
}

Pairing pair_rows(const Comparison *comparison, Effort effort) {
    Matcher matcher = {0};
    row_index_init(&matcher.index, comparison);
    matcher.search.index = &matcher.index;
    matcher.search.work_left = work_allowed(comparison, effort);
    lay_out_seats(&matcher);

    Pairing pairing = {0};
    list_output_rows(&pairing, &matcher);
    place_each(&pairing, &matcher, take_free_seat);
    place_each(&pairing, &matcher, make_room);
    pairing.finished = !row_search_gave_up(&matcher.search);
    pairing.pattern_undecided = matcher.search.pattern_undecided;
    pairing.unpaired_count = matcher.free_seats;
    find_first_unpaired(&pairing, &matcher.index);

    free(matcher.seated);
    free(matcher.seats);
    row_index_dispose(&matcher.index);
    return pairing;
}

void pairing_dispose(Pairing *pairing) {
    free(pairing->left_over);
}
