#include "match/excerpt.h"

#include "base/text.h"
#include "match/agree.h"
#include "match/quote.h"

enum {
    ROWS_AROUND = 2,
    MOST_ROWS = 2 * ROWS_AROUND + 1,
    MOST_COLUMNS = 16,
    CELL_ROOM = 24,
    LINE_ROOM = 80,
    LINES_AT_START = 10,
    GAP = 2,
};

void spot_difference(Spot *spot, const Comparison *comparison, Bytes expected, Bytes actual) {
    Cells wanted = cells_of(comparison, SIDE_EXPECTED, expected);
    Cells given = cells_of(comparison, SIDE_ACTUAL, actual);
    Cell want, got;
    spot->has_cell = true;
    for (spot->cell = 0; next_cell(&want, &wanted) && next_cell(&got, &given); spot->cell++) {
        if (cells_agree(comparison, want, got.text) != MATCH_HOLDS) {
            common_start(spot->byte, comparison, want.text, got.text);
            return;
        }
    }
}

static int digits_in(size_t number) {
    return snprintf(NULL, 0, "%zu", number);
}

static void add_margin(Buf *out, int digits, size_t row, bool marked) {
    buf_format(out, "%c %*zu  ", marked ? '>' : ' ', digits, row + 1);
}

static void add_carets(Buf *out, int digits, size_t indent, size_t count) {
    buf_format(out, "  %*s  %*s^", digits, "", (int)indent, "");
    while (count-- > 1)
        buf_add_char(out, '^');
    buf_add_char(out, '\n');
}

// One row of a table, cut to the columns around the spot.
typedef struct {
    const char *cells[MOST_COLUMNS]; // as shown, from the grid's `base` on
    size_t cell_count;               // of the whole row
    bool aligned;                    // a heading is not, so that it widens no column
} ShownRow;

typedef struct {
    size_t first, count;
    Bytes text[MOST_ROWS];
    ShownRow shown[MOST_ROWS];
} Window;

typedef struct {
    const Comparison *comparison;
    const Spot *spot;
    Arena arena;
    Window windows[2];
    size_t base, begin, end; // columns: the first that was gathered, and those that are shown
    size_t widths[MOST_COLUMNS];
    int digits;
} Grid;

static void gather_rows(Grid *grid, Side side) {
    Window *window = &grid->windows[side];
    size_t marked = grid->spot->row[side];
    window->first = marked > ROWS_AROUND ? marked - ROWS_AROUND : 0;
    Bytes row, rest = buf_bytes(&grid->comparison->text[side]);
    for (size_t i = 0; i <= marked + ROWS_AROUND && next_row(&row, &rest, grid->comparison); i++)
        if (i >= window->first)
            window->text[window->count++] = row;
    if (digits_in(marked + ROWS_AROUND + 1) > grid->digits)
        grid->digits = digits_in(marked + ROWS_AROUND + 1);
}

static void gather_cells(ShownRow *shown, Grid *grid, Side side, Bytes row, bool marked) {
    Cell cell;
    Cells cells = cells_of(grid->comparison, side, row);
    for (size_t column = 0; next_cell(&cell, &cells); shown->cell_count = ++column) {
        if (column < grid->base || column >= grid->base + MOST_COLUMNS)
            continue;
        Buf text = {0};
        size_t focus = marked && column == grid->spot->cell ? grid->spot->byte[side] : 0;
        add_clipped(&text, cell.text.size ? cell.text : bytes_of("\"\""), focus, CELL_ROOM);
        shown->cells[column - grid->base] = buf_finish(&text, &grid->arena);
    }
}

static size_t width_of(const char *cell) {
    return cell ? count_characters(bytes_of(cell)) : 0;
}

static void measure_columns(Grid *grid, Side side) {
    Window *window = &grid->windows[side];
    size_t marked = grid->spot->row[side] - window->first;
    for (size_t i = 0; i < window->count; i++)
        gather_cells(&window->shown[i], grid, side, window->text[i], i == marked);
    for (size_t i = 0; i < window->count; i++) {
        ShownRow *shown = &window->shown[i];
        shown->aligned = i == marked || !is_heading(grid->comparison, window->text[i]);
        for (size_t column = 0; shown->aligned && column < MOST_COLUMNS; column++)
            if (width_of(shown->cells[column]) > grid->widths[column])
                grid->widths[column] = width_of(shown->cells[column]);
    }
}

// Grows from the spot's column to both sides while there is room.
static void choose_columns(Grid *grid) {
    size_t begin = grid->spot->cell - grid->base, end = begin + 1, used = grid->widths[begin];
    for (size_t before = 0; before != end - begin;) {
        before = end - begin;
        if (begin && used + GAP + grid->widths[begin - 1] <= LINE_ROOM)
            used += GAP + grid->widths[--begin];
        if (end < MOST_COLUMNS && used + GAP + grid->widths[end] <= LINE_ROOM)
            used += GAP + grid->widths[end++];
    }
    grid->begin = grid->base + begin;
    grid->end = grid->base + end;
}

static void add_cells(Buf *out, const Grid *grid, const ShownRow *shown, bool marked) {
    SCOPED(buf_dispose) Buf line = {0};
    buf_add_text(&line, grid->begin ? "..." : "");
    size_t caret = SIZE_MAX, caret_count = 1;
    for (size_t column = grid->begin; column < grid->end && column < shown->cell_count; column++) {
        const char *cell = shown->cells[column - grid->base];
        size_t padding = grid->widths[column - grid->base] - width_of(cell);
        buf_format(&line, "%*s", (int)padding + (line.size ? GAP : 0), "");
        if (column == grid->spot->cell) {
            caret = count_characters(buf_bytes(&line));
            caret_count = width_of(cell);
        }
        buf_add_text(&line, cell);
    }
    buf_format(out, "%s%s\n", buf_text(&line), shown->cell_count > grid->end ? "  ..." : "");
    if (caret == SIZE_MAX)
        caret = count_characters(buf_bytes(&line)) + GAP;
    if (marked && grid->spot->has_cell)
        add_carets(out, grid->digits, caret, caret_count);
}

static void add_heading(Buf *out, Bytes row) {
    add_clipped(out, trim_blanks(row), 0, LINE_ROOM);
    buf_add_char(out, '\n');
}

static void add_text_line(Buf *out, const Grid *grid, Side side, Bytes line, bool marked) {
    size_t focus = grid->spot->byte[side];
    size_t start = clip_start(line, focus, LINE_ROOM);
    add_from(out, line, start, LINE_ROOM);
    buf_add_char(out, '\n');
    if (!marked || !grid->spot->has_cell)
        return;
    SCOPED(buf_dispose) Buf before = {0};
    add_from(&before, bytes_slice(line, 0, focus), start, LINE_ROOM);
    add_carets(out, grid->digits, count_characters(buf_bytes(&before)), 1);
}

static void add_window(Buf *out, const Grid *grid, Side side) {
    const Window *window = &grid->windows[side];
    size_t marked = grid->spot->row[side] - window->first;
    buf_add_text(out, side == SIDE_EXPECTED ? "expected:\n" : "got:\n");
    for (size_t i = 0; i < window->count; i++) {
        add_margin(out, grid->digits, window->first + i, i == marked);
        if (window->shown[i].aligned)
            add_cells(out, grid, &window->shown[i], i == marked);
        else if (grid->comparison->kind == MATCH_TABLE)
            add_heading(out, window->text[i]);
        else
            add_text_line(out, grid, side, window->text[i], i == marked);
    }
    if (marked >= window->count) {
        add_margin(out, grid->digits, grid->spot->row[side], true);
        buf_add_text(out, "(the end)\n");
    }
}

void add_excerpts(Buf *out, const Comparison *comparison, const Spot *spot) {
    Grid grid = {.comparison = comparison, .spot = spot};
    gather_rows(&grid, SIDE_EXPECTED);
    gather_rows(&grid, SIDE_ACTUAL);
    if (comparison->kind == MATCH_TABLE) {
        grid.base = spot->cell > MOST_COLUMNS / 2 ? spot->cell - MOST_COLUMNS / 2 : 0;
        measure_columns(&grid, SIDE_EXPECTED);
        measure_columns(&grid, SIDE_ACTUAL);
        choose_columns(&grid);
    }
    add_window(out, &grid, SIDE_EXPECTED);
    add_window(out, &grid, SIDE_ACTUAL);
    arena_dispose(&grid.arena);
}

void add_output_start(Buf *out, const Comparison *comparison) {
    size_t total = count_rows(comparison, SIDE_ACTUAL);
    size_t end = total < LINES_AT_START ? total : LINES_AT_START;
    for (size_t row = 0; row < end; row++) {
        add_margin(out, digits_in(end), row, false);
        add_clipped(out, row_at(comparison, SIDE_ACTUAL, row), 0, LINE_ROOM);
        buf_add_char(out, '\n');
    }
    if (end < total)
        buf_format(out, "  ... and %zu more line%s\n", total - end, text_plural(total - end));
}
