#include "roster/saved.h"

#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"

#define LARGEST_FILE (16 * MIB)

static Bytes kept(Arena *arena, const Buf *buf) {
    return (Bytes){arena_copy(arena, buf_text(buf), buf->size), buf->size};
}

bool saved_read(Saved *out, Arena *arena, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf raw = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (!fs_read(&raw, path, LARGEST_FILE, error))
        return fail_input(error, "%s", error_text(error));
    if (bytes_start_with(buf_bytes(&raw), "PK\x03\x04") ||
        bytes_start_with(buf_bytes(&raw), "\xD0\xCF\x11\xE0"))
        return fail_input(error,
                          "%s:1:1: this is a workbook (.xlsx, .xls or .ods), not CSV; open it and "
                          "save it as \"CSV UTF-8\"",
                          path);
    text_decode(&text, buf_bytes(&raw));
    if (strlen(buf_text(&text)) != text.size)
        return fail_input(error, "%s:1:1: this is not a text file; save it as \"CSV UTF-8\"", path);
    text_normalize_line_ends(&text);
    // DOS programs end a file with Ctrl-Z.
    if (string_ends_with(buf_text(&text), "\x1A"))
        buf_resize(&text, text.size - 1);
    *out = (Saved){kept(arena, &raw), kept(arena, &text)};
    return true;
}

// Walks the raw bytes, and counts places as they are in the text.
typedef struct {
    Bytes raw;
    enum { ONE_BYTE, UTF8, UTF16_LITTLE, UTF16_BIG } encoding;
    size_t at;
    Place place;
} Cursor;

// The text holds no NUL, so only UTF-16 can have put one into the raw bytes.
static Cursor cursor_start(Bytes raw) {
    Cursor cursor = {raw, utf8_is_valid(raw) ? UTF8 : ONE_BYTE, 0, {1, 1}};
    const char *nul = memchr(raw.data, 0, raw.size);
    bool big = bytes_start_with(raw, "\xFE\xFF");
    if (big || bytes_start_with(raw, "\xFF\xFE"))
        cursor.at = 2;
    else if (bytes_start_with(raw, "\xEF\xBB\xBF"))
        cursor.at = 3;
    else if (nul)
        big = (nul - raw.data) % 2 == 0;
    if (nul)
        cursor.encoding = big ? UTF16_BIG : UTF16_LITTLE;
    return cursor;
}

static size_t unit_size(const Cursor *cursor) {
    return cursor->encoding >= UTF16_LITTLE ? 2 : 1;
}

static unsigned unit_at(const Cursor *cursor) {
    const unsigned char *at = (const unsigned char *)cursor->raw.data + cursor->at;
    if (cursor->at + unit_size(cursor) > cursor->raw.size)
        return 0;
    if (unit_size(cursor) == 1)
        return at[0];
    return cursor->encoding == UTF16_BIG ? at[0] * 256U + at[1] : at[1] * 256U + at[0];
}

// Whether the unit at the cursor belongs to the character or line end that `first` began.
static bool continues(const Cursor *cursor, unsigned first, size_t units) {
    unsigned next = unit_at(cursor);
    if (cursor->encoding == UTF8 && (next & 0xC0) == 0x80)
        return true;
    bool pair = (first & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00;
    return units == 1 && (pair || (first == '\r' && next == '\n'));
}

static void move_to(Cursor *cursor, Place goal) {
    Place *place = &cursor->place;
    while (cursor->at < cursor->raw.size &&
           (place->line < goal.line || place->column < goal.column)) {
        unsigned first = unit_at(cursor);
        size_t units = 0;
        do
            cursor->at += unit_size(cursor);
        while (continues(cursor, first, ++units));
        *place = first == '\r' || first == '\n' ? (Place){place->line + 1, 1}
                                                : (Place){place->line, place->column + 1};
    }
}

static void add_encoded(Buf *out, const Cursor *cursor, const char *ascii) {
    for (; *ascii; ascii++) {
        if (cursor->encoding == UTF16_BIG)
            buf_add_char(out, '\0');
        buf_add_char(out, *ascii);
        if (cursor->encoding == UTF16_LITTLE)
            buf_add_char(out, '\0');
    }
}

void saved_edit(Buf *out, const Saved *saved, const Edits *edits) {
    Cursor cursor = cursor_start(saved->raw);
    size_t copied = 0;
    VEC_EACH (edit, edits) {
        move_to(&cursor, edit->from);
        buf_add(out, bytes_slice(saved->raw, copied, cursor.at));
        add_encoded(out, &cursor, edit->ascii);
        move_to(&cursor, edit->to);
        copied = cursor.at;
    }
    buf_add(out, bytes_slice(saved->raw, copied, saved->raw.size));
}
