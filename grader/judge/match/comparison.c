#include "match/comparison.h"

#include <stdint.h>

Comparison comparison_start(MatchKind kind, const MatchOptions *options) {
    return (Comparison){
        .kind = kind,
        .options = options,
        .separator = bytes_of(options->separator ? options->separator : ""),
        .patterns = patterns_new(options->ignore_case),
    };
}

void comparison_dispose(Comparison *comparison) {
    patterns_free(comparison->patterns);
    buf_dispose(&comparison->text[SIDE_EXPECTED]);
    buf_dispose(&comparison->text[SIDE_ACTUAL]);
}

const char *row_word(const Comparison *comparison) {
    return comparison->kind == MATCH_TABLE ? "row" : "line";
}

static size_t skip_blanks(Bytes text, size_t at) {
    while (at < text.size && is_blank(text.data[at]))
        at++;
    return at;
}

Bytes trim_blanks(Bytes text) {
    size_t start = skip_blanks(text, 0), end = text.size;
    while (end > start && is_blank(text.data[end - 1]))
        end--;
    return bytes_slice(text, start, end);
}

bool next_row(Bytes *row, Bytes *rest, const Comparison *comparison) {
    while (bytes_next_line(row, rest))
        if (comparison->kind != MATCH_TABLE || skip_blanks(*row, 0) < row->size)
            return true;
    return false;
}

size_t count_rows(const Comparison *comparison, Side side) {
    return row_number(comparison, side, SIZE_MAX);
}

Bytes row_at(const Comparison *comparison, Side side, size_t index) {
    Bytes row = {0}, rest = buf_bytes(&comparison->text[side]);
    while (next_row(&row, &rest, comparison) && index)
        index--;
    return row;
}

Bytes row_starting_at(const Comparison *comparison, Side side, size_t start) {
    Bytes row = {0}, rest = bytes_slice(buf_bytes(&comparison->text[side]), start, SIZE_MAX);
    bytes_next_line(&row, &rest);
    return row;
}

size_t row_number(const Comparison *comparison, Side side, size_t start) {
    size_t count = 0;
    Bytes row, before = bytes_slice(buf_bytes(&comparison->text[side]), 0, start);
    while (next_row(&row, &before, comparison))
        count++;
    return count;
}

bool is_heading(const Comparison *comparison, Bytes row) {
    row = trim_blanks(row);
    return comparison->kind == MATCH_TABLE && row.size && row.data[row.size - 1] == ':';
}

Cells cells_of(const Comparison *comparison, Side side, Bytes row) {
    return (Cells){
        .comparison = comparison,
        .rest = row,
        .allows_patterns = side == SIDE_EXPECTED && !comparison->options->literal,
    };
}

// Where the cell ends that has come as far as `at`.
static size_t cell_end(const Cells *cells, size_t at) {
    Bytes text = cells->rest, separator = cells->comparison->separator;
    for (; at < text.size; at++) {
        bool ends = separator.size ? separator.size <= text.size - at &&
                                         !memcmp(text.data + at, separator.data, separator.size)
                                   : is_blank(text.data[at]);
        if (ends)
            break;
    }
    return at;
}

// A pattern runs to the first "}}" that ends a cell, so it may hold braces and separators.
// Gives 0 when the next cell is not a pattern.
static size_t pattern_end(const Cells *cells) {
    Bytes text = cells->rest;
    size_t start = skip_blanks(text, 0);
    if (text.size - start < 4 || text.data[start] != '{' || text.data[start + 1] != '{' ||
        cell_end(cells, 0) <= start)
        return 0;
    for (size_t at = start + 4; at <= text.size; at++) {
        if (text.data[at - 2] != '}' || text.data[at - 1] != '}')
            continue;
        size_t end = cell_end(cells, at);
        if (skip_blanks(text, at) >= end)
            return end;
    }
    return 0;
}

bool next_cell(Cell *cell, Cells *cells) {
    size_t separator_size = cells->comparison->separator.size;
    if (cells->ended)
        return false;
    if (cells->comparison->kind != MATCH_TABLE) {
        *cell = (Cell){.text = cells->rest};
        cells->ended = true;
        return true;
    }
    if (!separator_size) {
        cells->rest = bytes_slice(cells->rest, skip_blanks(cells->rest, 0), cells->rest.size);
        if (!cells->rest.size)
            return false;
    }
    size_t end = cells->allows_patterns ? pattern_end(cells) : 0;
    cell->is_pattern = end > 0;
    end = end ? end : cell_end(cells, 0);
    cell->text = trim_blanks(bytes_slice(cells->rest, 0, end));
    cells->ended = end == cells->rest.size;
    if (!cells->ended)
        cells->rest = bytes_slice(cells->rest, end + separator_size, cells->rest.size);
    return true;
}

size_t count_cells(const Comparison *comparison, Side side, Bytes row) {
    size_t count = 0;
    Cell cell;
    for (Cells cells = cells_of(comparison, side, row); next_cell(&cell, &cells);)
        count++;
    return count;
}

bool cell_at(Cell *cell, const Comparison *comparison, Side side, Bytes row, size_t column) {
    for (Cells cells = cells_of(comparison, side, row); next_cell(cell, &cells); column--)
        if (!column)
            return true;
    return false;
}

Bytes cell_pattern(Cell cell) {
    return bytes_slice(cell.text, 2, cell.text.size - 2);
}
