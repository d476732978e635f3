#include "match/row_key.h"

#include "match/agree.h"
#include "match/number.h"

#include <float.h>
#include <math.h>

enum { COUNT_SHIFT = 56, MOST_COUNTED_PATTERNS = 255, SURVEYED_COLUMNS = 32, SURVEY_SIZE = 8192 };

// Further numbers in a row are compared, but play no part in looking it up.
enum { MOST_AXES = 4096 };

// The scale is linear up to 1 and logarithmic beyond, so that a tolerance, absolute in the one
// part and relative in the other, has one width all along it.
static bool coordinate_of(double *out, const Number *number) {
    long double exact;
    if (!number_value(&exact, number))
        return false;
    double value = (double)exact;
    *out = fabs(value) <= 1 ? value : copysign(1 + log(fabs(value)), value);
    return true;
}

double coordinate_reach(double tolerance) {
    // Coordinates stay under 1024, so this is more than their rounding.
    const double rounding = 2048 * DBL_EPSILON;
    return tolerance < 0.99 ? -log1p(-tolerance) + rounding : INFINITY;
}

uint64_t row_shape(const Comparison *comparison, Bytes expected) {
    uint64_t hash = 0, count = 0;
    Cell cell;
    Cells cells = cells_of(comparison, SIDE_EXPECTED, expected);
    for (size_t column = 0; next_cell(&cell, &cells); column++) {
        if (cell.is_pattern) {
            hash = hash_mix(hash, column);
            count += count < MOST_COUNTED_PATTERNS;
        }
    }
    return count << COUNT_SHIFT | hash >> (64 - COUNT_SHIFT);
}

// Of the text in a cell. Its numbers go to `point`, until that has `most`.
static uint64_t cell_key(Coordinates *point, size_t most, Arena *arena,
                         const Comparison *comparison, Bytes cell) {
    uint64_t hash = 0;
    CellNumber found;
    for (size_t at = 0; number_next_in_cell(&found, cell, &at);) {
        double coordinate;
        hash = hash_mix(hash, hash_cell(comparison, found.before));
        if (!coordinate_of(&coordinate, &found.number))
            hash = hash_mix(hash, hash_number(&found.number));
        else if (point->count < most)
            *VEC_ADD(arena, point) = coordinate;
    }
    return hash_mix(hash, hash_cell(comparison, found.before));
}

uint64_t row_key(Coordinates *point, Arena *arena, const Comparison *comparison, Bytes model,
                 Side side, Bytes row) {
    uint64_t hash = 0;
    size_t most = point->count + MOST_AXES;
    Cell cell, model_cell;
    Cells model_cells = cells_of(comparison, SIDE_EXPECTED, model);
    for (Cells cells = cells_of(comparison, side, row); next_cell(&cell, &cells);) {
        if (next_cell(&model_cell, &model_cells) && model_cell.is_pattern)
            hash = hash_mix(hash, 1);
        else if (has_tolerance(comparison))
            hash = hash_mix(hash, cell_key(point, most, arena, comparison, cell.text));
        else
            hash = hash_mix(hash, hash_cell(comparison, cell.text));
    }
    return hash;
}

// Estimates by how many places of a small table each column's numbers hash to.
size_t most_varied_column(const Comparison *comparison) {
    if (!has_tolerance(comparison))
        return SIZE_MAX;
    bool(*seen)[SURVEY_SIZE] = xalloc(SURVEYED_COLUMNS * sizeof *seen);
    size_t variety[SURVEYED_COLUMNS] = {0}, best = 0;
    Bytes row, rest = buf_bytes(&comparison->text[SIDE_EXPECTED]);
    while (next_row(&row, &rest, comparison)) {
        Cell cell;
        Cells cells = cells_of(comparison, SIDE_EXPECTED, row);
        for (size_t column = 0; column < SURVEYED_COLUMNS && next_cell(&cell, &cells); column++) {
            CellNumber first;
            if (!number_next_in_cell(&first, cell.text, &(size_t){0}))
                continue;
            bool *place = &seen[column][hash_number(&first.number) % SURVEY_SIZE];
            variety[column] += !*place;
            *place = true;
            best = variety[column] > variety[best] ? column : best;
        }
    }
    free(seen);
    return best;
}

double row_coordinate(const Comparison *comparison, Side side, Bytes row, size_t column) {
    double coordinate;
    Cell cell;
    CellNumber first;
    if (column != SIZE_MAX && cell_at(&cell, comparison, side, row, column) &&
        number_next_in_cell(&first, cell.text, &(size_t){0}) &&
        coordinate_of(&coordinate, &first.number))
        return coordinate;
    return 0;
}
