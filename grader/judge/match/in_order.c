#include "match/compare.h"

#include "match/agree.h"
#include "match/difference.h"
#include "match/pairing.h"
#include "match/quote.h"

#include <sys/param.h>

enum { MOST_ROWS_FOR_ORDER_HINT = 200000 };

// Both sides, walked together.
typedef struct {
    const Comparison *comparison;
    Bytes rest[2], row[2]; // by Side; a row past the end is empty
    bool has[2];
    size_t number; // of the present row, counted from 1
} Walk;

static Walk walk_start(const Comparison *comparison) {
    return (Walk){.comparison = comparison,
                  .rest = {buf_bytes(&comparison->text[SIDE_EXPECTED]),
                           buf_bytes(&comparison->text[SIDE_ACTUAL])}};
}

static void step(Walk *walk, Side side) {
    walk->has[side] = next_row(&walk->row[side], &walk->rest[side], walk->comparison);
    if (!walk->has[side])
        walk->row[side] = bytes_of("");
}

static bool step_both(Walk *walk) {
    step(walk, SIDE_EXPECTED);
    step(walk, SIDE_ACTUAL);
    walk->number++;
    return walk->has[SIDE_EXPECTED] || walk->has[SIDE_ACTUAL];
}

static MatchOutcome agree_here(const Walk *walk) {
    if (!walk->has[SIDE_EXPECTED] || !walk->has[SIDE_ACTUAL])
        return MATCH_DIFFERS;
    return rows_agree(walk->comparison, walk->row[SIDE_EXPECTED], walk->row[SIDE_ACTUAL]);
}

typedef struct {
    size_t cells, differing;
} Tally;

// The bars and rules drawn around a table are not worth counting.
static bool is_frame(Bytes cell) {
    for (size_t i = 0; i < cell.size; i++)
        if (!cell.data[i] || !strchr("|+-=[]", cell.data[i]))
            return false;
    return cell.size > 0;
}

static void tally_row(Tally *tally, const Walk *walk) {
    Cells wanted = cells_of(walk->comparison, SIDE_EXPECTED, walk->row[SIDE_EXPECTED]);
    Cells given = cells_of(walk->comparison, SIDE_ACTUAL, walk->row[SIDE_ACTUAL]);
    for (Cell want, got; next_cell(&want, &wanted);) {
        bool differs = !next_cell(&got, &given) ||
                       cells_agree(walk->comparison, want, got.text) == MATCH_DIFFERS;
        tally->cells += differs || walk->comparison->kind != MATCH_TABLE || !is_frame(want.text);
        tally->differing += differs;
    }
}

// Counts in the section that holds the row `number`: from the heading before it to the next one.
static void add_tally(Buf *out, const Comparison *comparison, size_t number) {
    Tally section = {0}, later = {0}, *tally = &section;
    Bytes heading = {0};
    for (Walk walk = walk_start(comparison); step_both(&walk);) {
        bool heads = is_heading(comparison, walk.row[SIDE_EXPECTED]);
        if (heads && walk.number == number)
            return;
        if (heads && walk.number < number) {
            heading = walk.row[SIDE_EXPECTED];
            section = (Tally){0};
            continue;
        }
        tally = heads ? &later : tally;
        tally_row(tally, &walk);
    }
    if (!heading.size)
        section = (Tally){section.cells + later.cells, section.differing + later.differing};
    if (section.cells < 2)
        return;
    buf_format(out, " (%zu of %zu %s", section.differing, section.cells,
               comparison->kind == MATCH_TABLE ? "cells" : "lines");
    if (heading.size) {
        buf_add_text(out, " under ");
        add_row(out, comparison, heading);
    }
    buf_add_text(out, section.differing == 1 ? " differs" : " differ");
    if (heading.size && later.differing)
        buf_format(out, ", and %zu further on", later.differing);
    buf_add_char(out, ')');
}

// True when the sides agree again after `count` rows of one of them are passed over.
static bool agrees_after_skipping(Walk walk, Side side, size_t count) {
    if (!walk.has[!side])
        return true;
    while (count--)
        step(&walk, side);
    if (agree_here(&walk) != MATCH_HOLDS)
        return false;
    return !step_both(&walk) || agree_here(&walk) == MATCH_HOLDS;
}

// For rows that only one side has. False if that is not what went wrong here.
static bool add_missing_or_extra(Buf *out, const Walk *walk, const size_t counts[2]) {
    Side longer = counts[SIDE_EXPECTED] > counts[SIDE_ACTUAL] ? SIDE_EXPECTED : SIDE_ACTUAL;
    size_t surplus = counts[longer] - counts[!longer];
    if (!surplus || (!agrees_after_skipping(*walk, longer, 1) &&
                     !agrees_after_skipping(*walk, longer, surplus)))
        return false;
    const char *word = row_word(walk->comparison);
    if (longer == SIDE_ACTUAL)
        buf_format(out, ": extra %s ", word);
    else if (walk->has[SIDE_ACTUAL])
        buf_format(out, ": missing %s ", word);
    else
        buf_add_text(out, ": the output ends, missing ");
    add_row(out, walk->comparison, walk->row[longer]);
    return true;
}

static void add_extent(Buf *out, const Walk *walk, const size_t counts[2]) {
    const Comparison *comparison = walk->comparison;
    size_t wanted = count_cells(comparison, SIDE_EXPECTED, walk->row[SIDE_EXPECTED]);
    size_t given = count_cells(comparison, SIDE_ACTUAL, walk->row[SIDE_ACTUAL]);
    if (counts[SIDE_EXPECTED] != counts[SIDE_ACTUAL])
        add_counts(out, row_word(comparison), counts[SIDE_EXPECTED], counts[SIDE_ACTUAL]);
    else if (wanted != given)
        add_counts(out, "cell", wanted, given);
    else
        add_tally(out, comparison, walk->number);
    buf_add_char(out, '\n');
}

static bool only_order_differs(const Comparison *comparison, const size_t counts[2]) {
    if (counts[SIDE_EXPECTED] != counts[SIDE_ACTUAL] || counts[SIDE_ACTUAL] < 2 ||
        counts[SIDE_ACTUAL] > MOST_ROWS_FOR_ORDER_HINT)
        return false;
    SCOPED(pairing_dispose) Pairing pairing = pair_rows(comparison, EFFORT_HINT);
    return pairing.finished && !pairing.left_over_count;
}

static void explain(Buf *out, const Walk *walk) {
    const Comparison *comparison = walk->comparison;
    Bytes expected = walk->row[SIDE_EXPECTED], actual = walk->row[SIDE_ACTUAL];
    size_t counts[] = {count_rows(comparison, SIDE_EXPECTED), count_rows(comparison, SIDE_ACTUAL)};
    Spot spot = {.row = {walk->number - 1, walk->number - 1}};
    buf_format(out, "%s %zu", row_word(comparison), walk->number);
    if (!add_missing_or_extra(out, walk, counts)) {
        spot_difference(&spot, comparison, expected, actual);
        buf_add_text(out, ", ");
        add_difference(out, comparison, &spot, expected, actual);
    }
    add_extent(out, walk, counts);
    if (only_order_differs(comparison, counts))
        buf_format(out, "the %ss are right, but in the wrong order\n", row_word(comparison));
    else
        add_hints(out, comparison, &spot, expected, actual);
    add_excerpts(out, comparison, &spot);
}

MatchOutcome compare_in_order(Buf *message, const Comparison *comparison) {
    for (Walk walk = walk_start(comparison); step_both(&walk);) {
        MatchOutcome outcome = agree_here(&walk);
        if (outcome == MATCH_DIFFERS)
            explain(message, &walk);
        else if (outcome == MATCH_UNDECIDED)
            buf_format(message, "row %zu: %s\n", walk.number,
                       patterns_trouble(comparison->patterns));
        if (outcome != MATCH_HOLDS)
            return outcome;
    }
    return MATCH_HOLDS;
}

static size_t count_content(const Comparison *comparison, Side side) {
    size_t count = 0;
    for (Bytes row, rest = buf_bytes(&comparison->text[side]); next_row(&row, &rest, comparison);) {
        Cells cells = cells_of(comparison, side, row);
        bool heads = is_heading(comparison, row);
        for (Cell cell; !heads && next_cell(&cell, &cells);)
            count += !is_frame(cell.text);
    }
    return count;
}

static bool add_right_cells(int64_t *count, const Walk *walk) {
    Cells wanted = cells_of(walk->comparison, SIDE_EXPECTED, walk->row[SIDE_EXPECTED]);
    Cells given = cells_of(walk->comparison, SIDE_ACTUAL, walk->row[SIDE_ACTUAL]);
    bool heads = is_heading(walk->comparison, walk->row[SIDE_EXPECTED]);
    for (Cell want, got; !heads && next_cell(&want, &wanted) && next_cell(&got, &given);) {
        MatchOutcome outcome = cells_agree(walk->comparison, want, got.text);
        if (outcome == MATCH_UNDECIDED)
            return false;
        *count += outcome == MATCH_HOLDS && !is_frame(want.text);
    }
    return true;
}

// Rows that only one side has are passed over in one stretch, wherever that leaves most cells
// right. So a missing row does not spoil all those after it.
bool count_right_cells(MatchCount *out, const Comparison *comparison) {
    size_t rows[] = {count_rows(comparison, SIDE_EXPECTED), count_rows(comparison, SIDE_ACTUAL)};
    Side longer = rows[SIDE_EXPECTED] > rows[SIDE_ACTUAL] ? SIDE_EXPECTED : SIDE_ACTUAL;
    Walk before = walk_start(comparison), after = before;
    for (size_t i = rows[!longer]; i < rows[longer]; i++)
        step(&after, longer);
    int64_t right_before = 0, right_after = 0, gain = 0;
    while (step_both(&after) && step_both(&before)) {
        if (!add_right_cells(&right_after, &after) ||
            (rows[longer] > rows[!longer] && !add_right_cells(&right_before, &before)))
            return false;
        gain = MAX(gain, right_before - right_after);
    }
    size_t wanted = count_content(comparison, SIDE_EXPECTED);
    size_t given = count_content(comparison, SIDE_ACTUAL);
    *out = (MatchCount){(size_t)(right_after + gain), MAX(wanted, given)};
    return true;
}
