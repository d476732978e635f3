#include "roster/saved.h"

#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"

#include <glib.h>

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
    text_decode(&text, buf_bytes(&raw), CODE_PAGE_WINDOWS);
    if (strlen(buf_text(&text)) != text.size)
        return fail_input(error, "%s:1:1: this is not a text file; save it as \"CSV UTF-8\"", path);
    text_normalize_line_ends(&text);
    // DOS programs end a file with Ctrl-Z.
    if (string_ends_with(buf_text(&text), "\x1A"))
        buf_resize(&text, text.size - 1);
    *out = (Saved){kept(arena, &raw), kept(arena, &text)};
    return true;
}

// Walks the decoded file, whose line ends are still as they were saved.
typedef struct {
    const char *at;
    Encoding encoding;
    Place place;
} Cursor;

// Gives how many raw bytes it passed.
static size_t move_to(Cursor *cursor, Place goal) {
    const char *start = cursor->at;
    Place *place = &cursor->place;
    while (*cursor->at && (place->line < goal.line || place->column < goal.column)) {
        const char *at = cursor->at;
        cursor->at = string_starts_with(at, "\r\n") ? at + 2 : g_utf8_next_char(at);
        *place = *at == '\r' || *at == '\n' ? (Place){place->line + 1, 1}
                                            : (Place){place->line, place->column + 1};
    }
    SCOPED(buf_dispose) Buf raw = {0};
    text_encode(&raw, (Bytes){start, (size_t)(cursor->at - start)}, cursor->encoding);
    return raw.size;
}

void saved_edit(Buf *out, const Saved *saved, const Edits *edits) {
    SCOPED(buf_dispose) Buf text = {0};
    Encoding encoding = text_decode(&text, saved->raw, CODE_PAGE_WINDOWS);
    Cursor cursor = {buf_text(&text), encoding, {1, 1}};
    size_t copied = 0, passed = encoding.mark_size;
    VEC_EACH (edit, edits) {
        passed += move_to(&cursor, edit->from);
        buf_add(out, bytes_slice(saved->raw, copied, passed));
        text_encode(out, bytes_of(edit->ascii), encoding);
        passed += move_to(&cursor, edit->to);
        copied = passed;
    }
    buf_add(out, bytes_slice(saved->raw, copied, saved->raw.size));
}
