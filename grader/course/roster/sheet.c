#include "roster/sheet.h"

#include "base/text.h"

#include <glib.h>

enum { MOST_COLUMNS = 20000, PARSER_BLOCK = 65536 };

Sheet sheet_open(const char *path, Bytes text, char separator) {
    Sheet sheet = {.path = path, .rest = text, .place = {1, 1}, .field_place = {1, 1}};
    csv_init(&sheet.parser, 0);
    csv_set_delim(&sheet.parser, (unsigned char)separator);
    csv_set_blk_size(&sheet.parser, PARSER_BLOCK);
    return sheet;
}

void sheet_dispose(Sheet *sheet) {
    csv_free(&sheet->parser);
    arena_dispose(&sheet->arena);
    buf_dispose(&sheet->texts);
}

// With the no-break and zero-width spaces that come along when text is pasted.
static bool is_space(uint32_t code) {
    return g_unichar_isspace(code) || code == 0x200B || code == 0xFEFF;
}

static Bytes trim(Bytes text) {
    size_t start = text.size, end = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t code = 0;
        size_t length = utf8_decode(&code, bytes_slice(text, at, text.size));
        size_t next = at + (length ? length : 1);
        if (!is_space(code)) {
            start = at < start ? at : start;
            end = next;
        }
        at = next;
    }
    return bytes_slice(text, start, end);
}

static void end_field(void *data, size_t size, void *context) {
    Sheet *sheet = context;
    size_t start = sheet->texts.size;
    buf_add(&sheet->texts, trim((Bytes){data, size}));
    *VEC_ADD(&sheet->arena, &sheet->fields) =
        (Field){sheet->field_begun ? sheet->field_place : sheet->place, sheet->place, start,
                sheet->texts.size, sheet->field_quoted};
    sheet->field_begun = sheet->field_quoted = false;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((Sheet *)context)->row_ended = true;
}

// Only a field that opens with a quote is read strictly, so that Ada "Al" Sample needs no quoting
// and yet a quote left open cannot swallow the rows after it.
static void watch_for_field(Sheet *sheet, char byte) {
    if (sheet->field_begun)
        return;
    sheet->field_place = sheet->place;
    sheet->field_begun = byte != ' ' && byte != '\t' && byte != '\n';
    sheet->field_quoted = byte == '"';
    csv_set_opts(&sheet->parser, sheet->field_quoted ? CSV_STRICT | CSV_STRICT_FINI : 0);
}

// libcsv tells no places, so it is given one byte at a time.
static bool parse_byte(Sheet *sheet) {
    char byte = sheet->rest.data[0];
    watch_for_field(sheet, byte);
    if (csv_parse(&sheet->parser, &byte, 1, end_field, end_row, sheet) != 1)
        return false;
    sheet->rest = bytes_slice(sheet->rest, 1, sheet->rest.size);
    if (byte == '\n')
        sheet->place = (Place){sheet->place.line + 1, 1};
    else if ((byte & 0xC0) != 0x80)
        sheet->place.column++;
    return true;
}

static bool read_row(Sheet *sheet, Error *error) {
    sheet->fields.count = 0;
    buf_resize(&sheet->texts, 0);
    sheet->row_ended = false;
    bool parsed = true;
    while (parsed && sheet->rest.size && !sheet->row_ended) {
        parsed = parse_byte(sheet);
        if (sheet->fields.count > MOST_COLUMNS)
            return fail_at(error, sheet, sheet->field_place,
                           "this row has more than %d columns; keep only those you need",
                           MOST_COLUMNS);
    }
    if (parsed && !sheet->row_ended)
        parsed = csv_fini(&sheet->parser, end_field, end_row, sheet) == 0;
    return parsed || fail_at(error, sheet, sheet->field_place,
                             "this quote is not closed at the end of its field; close it, and "
                             "write a quote inside a quoted field twice (\"\")");
}

bool sheet_next_row(Sheet *sheet, Error *error) {
    do {
        if (!read_row(sheet, error))
            return false;
    } while (sheet->fields.count && !sheet->texts.size);
    return true;
}

Bytes sheet_text(const Sheet *sheet, size_t column) {
    if (column >= sheet->fields.count)
        return bytes_of("");
    const Field *field = &sheet->fields.items[column];
    return bytes_slice(buf_bytes(&sheet->texts), field->start, field->end);
}

char *sheet_copy(Arena *arena, const Sheet *sheet, size_t column) {
    Bytes text = sheet_text(sheet, column);
    return arena_copy(arena, text.size ? text.data : "", text.size);
}

Place sheet_place(const Sheet *sheet, size_t column) {
    size_t count = sheet->fields.count;
    return count ? sheet->fields.items[column < count ? column : count - 1].place : sheet->place;
}

void sheet_error(Error *error, const Sheet *sheet, Place place, const char *format, ...) {
    SCOPED(buf_dispose) Buf cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&cause, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_INPUT, "%s:%zu:%zu: %s", sheet->path, place.line, place.column,
              buf_text(&cause));
}
