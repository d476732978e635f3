#include "roster/marks.h"

#include "base/text.h"
#include "base/units.h"
#include "roster/header.h"
#include "roster/saved.h"

#include <ctype.h>

typedef struct {
    Arena *arena;
    Header header;
    size_t *columns; // by item
    size_t items, reason, stamp;
} Layout;

// "style", or as the sheet is written, "style (of 5)".
static bool names_item(const char *heading, const char *item) {
    const char *limit = strcasestr(heading, " (of ");
    return heading_same(bytes_of(heading), bytes_of(item)) ||
           (limit && heading_same((Bytes){heading, (size_t)(limit - heading)}, bytes_of(item)));
}

static bool find_columns(Layout *layout, Strings *ignored, const char *path, const Strings *items,
                         Error *error) {
    const Strings *headings = &layout->header.headings;
    bool any = false;
    layout->reason = headings_find(headings, MARKS_REASON "|reason|comment|comments");
    layout->stamp = headings_find(headings, MARKS_STAMP);
    for (size_t item = 0; item < items->count; item++)
        layout->columns[item] = NO_COLUMN;
    for (size_t column = 0; column < headings->count; column++) {
        bool known =
            column == layout->reason || column == layout->stamp || !headings->items[column][0];
        for (size_t item = 0; item < items->count; item++) {
            if (!names_item(with_plain_spaces(layout->arena, headings->items[column]),
                            items->items[item]))
                continue;
            if (layout->columns[item] != NO_COLUMN)
                return fail_input(error, "%s:%zu:1: two columns are headed \"%s\"; remove one",
                                  path, layout->header.line, items->items[item]);
            layout->columns[item] = column;
            known = any = true;
        }
        for (Role role = 0; role < ROLE_COUNT; role++)
            known = known || layout->header.columns[role] == column;
        if (!known)
            strings_add(layout->arena, ignored, text_shown(layout->arena, headings->items[column]));
    }
    return any || fail_input(error, "%s:%zu:1: no column is headed like an item of the rubric (%s)",
                             path, layout->header.line, headings_shown(layout->arena, items));
}

static bool is_bare_digits(const Sheet *sheet, size_t column) {
    Bytes text = sheet_text(sheet, column);
    for (size_t i = 0; i < text.size; i++)
        if (!isdigit((unsigned char)text.data[i]))
            return false;
    return text.size && !sheet->fields.items[column].quoted;
}

// "1,5" if an item's cell and the next could be one number that the separator has split.
static const char *joined_at(const Layout *layout, const Sheet *sheet, size_t column) {
    Arena *arena = layout->arena;
    for (size_t item = 0; item < layout->items && layout->header.separator == ','; item++)
        if (layout->columns[item] == column && is_bare_digits(sheet, column) &&
            is_bare_digits(sheet, column + 1))
            return text_shown(arena, arena_format(arena, "%s,%s", sheet_copy(arena, sheet, column),
                                                  sheet_copy(arena, sheet, column + 1)));
    return NULL;
}

static bool check_commas(const Layout *layout, const Sheet *sheet, Error *error) {
    bool too_wide = sheet->fields.count > layout->header.headings.count;
    for (size_t column = 0; column < sheet->fields.count; column++) {
        const char *joined = joined_at(layout, sheet, column);
        if (joined && (too_wide || column + 1 == layout->reason))
            return fail_in_column(error, sheet, column, "%s, so " MARKS_SPLIT "%s",
                                  too_wide ? "this row has more fields than the header"
                                           : "this row's reason is only a number",
                                  joined,
                                  too_wide ? ", and put text that holds a comma in quotes" : "");
    }
    return header_check_width(&layout->header, sheet, error);
}

static bool read_stamp(int64_t *out, const Layout *layout, const Sheet *sheet, Error *error) {
    const char *text = sheet_copy(layout->arena, sheet, layout->stamp);
    *out = 0;
    return !text[0] ||
           (string_starts_with(text, MARKS_STAMP_START) &&
            parse_integer(out, text + strlen(MARKS_STAMP_START))) ||
           fail_in_column(error, sheet, layout->stamp,
                          "\"%s\" is no stamp; leave this column as it was written, and put text "
                          "that holds the separator in quotes",
                          text_shown(layout->arena, text));
}

static bool read_row(SheetMarks *out, const Layout *layout, const Sheet *sheet, Error *error) {
    Arena *arena = layout->arena;
    size_t id_column = layout->header.columns[ROLE_ID];
    const char *reason = sheet_copy(arena, sheet, layout->reason);
    int64_t stamp;
    if (!check_commas(layout, sheet, error) || !read_stamp(&stamp, layout, sheet, error))
        return false;
    for (size_t item = 0; item < layout->items; item++) {
        size_t column = layout->columns[item];
        char *text = sheet_copy(arena, sheet, column), *comma = strchr(text, ',');
        Place place = sheet_place(sheet, column);
        SheetMark mark = {
            .id = sheet_copy(arena, sheet, id_column),
            .item = item,
            .reason = reason[0] ? reason : NULL,
            .place = arena_format(arena, "%s:%zu:%zu", sheet->path, place.line, place.column),
            .stamp = stamp,
            .joined = joined_at(layout, sheet, column - 1)};
        if (!text[0])
            continue;
        if (comma)
            *comma = '.';
        if (!parse_number(&mark.points, text))
            return fail_in_column(
                error, sheet, column,
                "\"%s\" is not a number of points; leave the cell empty for no mark",
                text_shown(arena, sheet_copy(arena, sheet, column)));
        if (!mark.id[0])
            return fail_in_column(error, sheet, id_column, "this row has marks but no id");
        *VEC_ADD(arena, out) = mark;
    }
    return true;
}

bool marks_read(SheetMarks *out, Strings *ignored, Arena *arena, const char *path,
                const Strings *items, Error *error) {
    Saved saved;
    Layout layout = {.arena = arena,
                     .columns = arena_alloc(arena, items->count * sizeof(size_t)),
                     .items = items->count};
    if (!saved_read(&saved, arena, path, error))
        return false;
    if (!bytes_trim(saved.text).size)
        return fail_input(error, "%s is empty; `pargrade mark TASK` writes a sheet to fill in",
                          path);
    if (!header_find(&layout.header, arena,
                     &(HeaderRequest){.path = path, .text = saved.text, .has_pattern = true},
                     error) ||
        !find_columns(&layout, ignored, path, items, error))
        return false;
    SCOPED(sheet_dispose) Sheet sheet = sheet_open(path, saved.text, layout.header.separator);
    while (sheet_next_row(&sheet, error)) {
        if (!sheet.fields.count)
            return true;
        if (header_is_above(&layout.header, &sheet) && !read_row(out, &layout, &sheet, error))
            return false;
    }
    return false;
}
