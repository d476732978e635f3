#include "match/marks.h"

#include "match/agree.h"
#include "match/pairing.h"
#include "match/prepare.h"

enum { CONTEXT = 2, CELLS_BEFORE = 4, MOST_ROWS_TO_SEARCH = 300 };

// What is shown side by side. All arrays go by Side.
typedef struct {
    Bytes row[2];
    size_t number[2]; // 0 for no row
    bool differs[2];
    bool follows_gap;
} Pair;

typedef struct {
    const Comparison *comparison;
    const Pairing *pairing; // under any_order
    Bytes rest[2];
    size_t taken[2], total[2];
} Reader;

typedef VEC(Pair) Pairs;

static size_t rows_left(const Reader *reader, Side side) {
    return reader->total[side] - reader->taken[side];
}

static void take(Pair *pair, Reader *reader, Side side) {
    if (next_row(&pair->row[side], &reader->rest[side], reader->comparison))
        pair->number[side] = ++reader->taken[side];
}

static bool agrees(const Comparison *comparison, const Pair *pair) {
    return pair->number[SIDE_EXPECTED] && pair->number[SIDE_ACTUAL] &&
           rows_agree(comparison, pair->row[SIDE_EXPECTED], pair->row[SIDE_ACTUAL]) !=
               MATCH_DIFFERS;
}

static bool agrees_after(Reader reader, Side side, size_t skipped) {
    Pair pair = {0};
    for (size_t i = 0; i <= skipped; i++)
        take(&pair, &reader, side);
    take(&pair, &reader, !side);
    return agrees(reader.comparison, &pair);
}

// One extra line must not mark all that follow it.
static Pair next_in_order(Reader *reader) {
    Side longer = rows_left(reader, SIDE_EXPECTED) > rows_left(reader, SIDE_ACTUAL) ? SIDE_EXPECTED
                                                                                    : SIDE_ACTUAL;
    size_t surplus = rows_left(reader, longer) - rows_left(reader, !longer);
    bool alone = surplus && !agrees_after(*reader, longer, 0) &&
                 (agrees_after(*reader, longer, 1) || agrees_after(*reader, longer, surplus));
    Pair pair = {0};
    take(&pair, reader, longer);
    if (!alone)
        take(&pair, reader, !longer);
    pair.differs[SIDE_EXPECTED] = pair.differs[SIDE_ACTUAL] = !agrees(reader->comparison, &pair);
    return pair;
}

static size_t start_of(const Reader *reader, const Pair *pair, Side side) {
    return (size_t)(pair->row[side].data - reader->comparison->text[side].data);
}

static bool is_left_over(const Reader *reader, const Pair *pair) {
    size_t start = start_of(reader, pair, SIDE_ACTUAL);
    for (size_t i = 0; i < reader->pairing->left_over_count && i < MOST_ROWS_TO_SEARCH; i++)
        if (reader->pairing->left_over[i] == start)
            return true;
    return false;
}

static bool is_unpaired(const Reader *reader, const Pair *pair) {
    const Pairing *pairing = reader->pairing;
    if (pairing->finished && pairing->unpaired_count &&
        pairing->first_unpaired.start == start_of(reader, pair, SIDE_EXPECTED))
        return true;
    if (reader->total[SIDE_ACTUAL] > MOST_ROWS_TO_SEARCH)
        return false;
    Bytes row, rest = buf_bytes(&reader->comparison->text[SIDE_ACTUAL]);
    while (next_row(&row, &rest, reader->comparison))
        if (rows_agree(reader->comparison, pair->row[SIDE_EXPECTED], row) != MATCH_DIFFERS)
            return false;
    return true;
}

static Pair next_in_any_order(Reader *reader) {
    Pair pair = {0};
    take(&pair, reader, SIDE_EXPECTED);
    take(&pair, reader, SIDE_ACTUAL);
    pair.differs[SIDE_EXPECTED] = pair.number[SIDE_EXPECTED] && is_unpaired(reader, &pair);
    pair.differs[SIDE_ACTUAL] = pair.number[SIDE_ACTUAL] && is_left_over(reader, &pair);
    return pair;
}

// Of a stretch of rows that agree, only those next to a difference stay.
static Pairs choose_pairs(Arena *arena, Reader *reader) {
    bool is_long =
        reader->total[SIDE_EXPECTED] > MARKED_ROWS || reader->total[SIDE_ACTUAL] > MARKED_ROWS;
    Pairs pairs = {0};
    size_t settled = 0;
    while (pairs.count < MARKED_ROWS &&
           rows_left(reader, SIDE_EXPECTED) + rows_left(reader, SIDE_ACTUAL)) {
        Pair pair = reader->pairing ? next_in_any_order(reader) : next_in_order(reader);
        *VEC_ADD(arena, &pairs) = pair;
        if (pair.differs[SIDE_EXPECTED] || pair.differs[SIDE_ACTUAL]) {
            settled = pairs.count + CONTEXT;
        } else if (is_long && pairs.count > settled + CONTEXT) {
            memmove(&pairs.items[settled], &pairs.items[settled + 1], CONTEXT * sizeof pair);
            pairs.items[settled].follows_gap = true;
            pairs.count--;
        }
    }
    if (is_long && pairs.count > settled)
        pairs.count = settled;
    return pairs;
}

// Both rows of a pair, cell by cell.
typedef struct {
    Cells cells[2];
    Cell cell[2];
    bool has[2];
} CellWalk;

static CellWalk cell_walk_start(const Comparison *comparison, const Pair *pair) {
    CellWalk walk = {0};
    for (Side side = SIDE_EXPECTED; side <= SIDE_ACTUAL; side++) {
        walk.cells[side] = cells_of(comparison, side, pair->row[side]);
        walk.cells[side].ended = !pair->number[side];
    }
    return walk;
}

static bool cell_walk_step(CellWalk *walk) {
    for (Side side = SIDE_EXPECTED; side <= SIDE_ACTUAL; side++)
        walk->has[side] = next_cell(&walk->cell[side], &walk->cells[side]);
    return walk->has[SIDE_EXPECTED] || walk->has[SIDE_ACTUAL];
}

static bool cell_differs(const Comparison *comparison, const CellWalk *walk) {
    return comparison->options->any_order || !walk->has[SIDE_EXPECTED] || !walk->has[SIDE_ACTUAL] ||
           cells_agree(comparison, walk->cell[SIDE_EXPECTED], walk->cell[SIDE_ACTUAL].text) ==
               MATCH_DIFFERS;
}

static size_t first_shown_cell(const Comparison *comparison, const Pairs *pairs) {
    VEC_EACH (pair, pairs) {
        CellWalk walk = cell_walk_start(comparison, pair);
        for (size_t column = 0; pair->differs[SIDE_ACTUAL] && cell_walk_step(&walk); column++)
            if (cell_differs(comparison, &walk))
                return column < MARKED_CELLS ? 0 : column - CELLS_BEFORE;
    }
    return 0;
}

static void mark_row(MarkedRow *row, Arena *arena, const Comparison *comparison, const Pair *pair,
                     Side side, size_t first_cell) {
    *row = (MarkedRow){.number = pair->number[side], .follows_gap = pair->follows_gap};
    CellWalk walk = cell_walk_start(comparison, pair);
    for (size_t column = 0; !row->is_cut && cell_walk_step(&walk) && walk.has[side]; column++) {
        Bytes text = walk.cell[side].text;
        row->is_cut = row->cells.count == MARKED_CELLS;
        if (column >= first_cell && !row->is_cut)
            *VEC_ADD(arena, &row->cells) =
                (MarkedCell){{arena_copy(arena, text.data, text.size), text.size},
                             pair->differs[side] && cell_differs(comparison, &walk)};
    }
}

bool match_marks(Marks *out, Arena *arena, MatchKind kind, Bytes expected, Bytes actual,
                 const MatchOptions *options) {
    SCOPED(comparison_dispose) Comparison comparison = comparison_start(kind, options);
    SCOPED(pairing_dispose) Pairing pairing = {0};
    Reader reader = {.comparison = &comparison, .pairing = options->any_order ? &pairing : NULL};
    prepare_decode(&comparison, expected, actual);
    for (Side side = SIDE_EXPECTED; side <= SIDE_ACTUAL; side++) {
        if (!prepare_lines(&comparison, side))
            return false;
        reader.rest[side] = buf_bytes(&comparison.text[side]);
        reader.total[side] = count_rows(&comparison, side);
    }
    if (options->any_order && reader.total[SIDE_ACTUAL])
        pairing = pair_rows(&comparison, EFFORT_HINT);
    Pairs pairs = choose_pairs(arena, &reader);
    *out = (Marks){.expected.total = reader.total[SIDE_EXPECTED],
                   .actual.total = reader.total[SIDE_ACTUAL],
                   .first_cell = first_shown_cell(&comparison, &pairs)};
    VEC_EACH (pair, &pairs) {
        mark_row(VEC_ADD(arena, &out->expected.rows), arena, &comparison, pair, SIDE_EXPECTED,
                 out->first_cell);
        mark_row(VEC_ADD(arena, &out->actual.rows), arena, &comparison, pair, SIDE_ACTUAL,
                 out->first_cell);
    }
    return pairs.count > 0;
}
