#include "splice/line_map.h"

#include "base/path.h"

#include <ctype.h>
#include <string.h>

enum { LINE_DIGITS = 8 };

void line_map_add(LineMap *map, Arena *arena, Stretch line) {
    const Stretch *last = map->count ? &map->items[map->count - 1] : NULL;
    if (last && string_equal(last->file, line.file) && string_equal(last->source, line.source) &&
        last->first - last->source_line == line.first - line.source_line)
        return;
    line.file = arena_strdup(arena, line.file);
    line.source = arena_strdup(arena, line.source);
    *VEC_ADD(arena, map) = line;
}

void line_map_hash(Hasher *hasher, const LineMap *map) {
    VEC_EACH (stretch, map) {
        hasher_add_text(hasher, stretch->file);
        hasher_add_text(hasher, stretch->source);
        hasher_add_number(hasher, stretch->first);
        hasher_add_number(hasher, stretch->source_line);
    }
}

static bool take(Bytes *text, const char *start) {
    if (!bytes_start_with(*text, start))
        return false;
    *text = bytes_slice(*text, strlen(start), text->size);
    return true;
}

static int take_number(Bytes *text) {
    int number = 0;
    size_t digits = 0;
    while (digits < text->size && digits < LINE_DIGITS &&
           isdigit((unsigned char)text->data[digits]))
        number = 10 * number + (text->data[digits++] - '0');
    *text = bytes_slice(*text, digits, text->size);
    return number;
}

// Java's frames, which stand in parentheses, leave out the folder.
static bool translate_place(Buf *out, Bytes *text, const LineMap *map, const char *file,
                            bool in_parentheses) {
    Bytes rest = *text;
    if (!take(&rest, file) && !(in_parentheses && take(&rest, path_name(file))))
        return false;
    const char *joint = take(&rest, ":") ? ":" : take(&rest, "\", line ") ? "\", line " : NULL;
    int line = joint ? take_number(&rest) : 0;
    const Stretch *found = NULL;
    VEC_EACH (stretch, map)
        if (stretch->first <= line && string_equal(stretch->file, file))
            found = stretch;
    if (!found)
        return false;
    buf_format(out, "%s%s%d", found->source, joint, found->source_line + line - found->first);
    *text = rest;
    return true;
}

// A library's file may have the same name, but then a folder stands before it.
static bool goes_on_with_a_path(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("_-./", byte));
}

static bool translate_any_place(Buf *out, Bytes *text, const LineMap *map, char before) {
    if (goes_on_with_a_path(before))
        return false;
    VEC_EACH (stretch, map)
        if (stretch->first == 1 && translate_place(out, text, map, stretch->file, before == '('))
            return true;
    return false;
}

void line_map_translate(Buf *out, const LineMap *map, Bytes text, const char *folder) {
    for (char before = '\n'; text.size;) {
        if ((folder && take(&text, folder)) || translate_any_place(out, &text, map, before))
            continue;
        before = text.data[0];
        buf_add_char(out, before);
        text = bytes_slice(text, 1, text.size);
    }
}
