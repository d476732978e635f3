#include "base/text.h"

#include <ctype.h>
#include <glib.h>
#include <string.h>
#include <unicode/uchar.h>

enum { SHOWN_NAME_LIMIT = 200, LONGEST_COMPARED_WORD = 64 };

// GLib takes a NUL for the end of the text, so both of these step over it themselves.
size_t utf8_decode(uint32_t *code, Bytes bytes) {
    if (!bytes.size)
        return 0;
    *code = (unsigned char)bytes.data[0];
    if (*code < 0x80)
        return 1;
    gunichar read = g_utf8_get_char_validated(bytes.data, (gssize)bytes.size);
    if (!g_unichar_validate(read))
        return 0;
    *code = read;
    return (size_t)(g_utf8_next_char(bytes.data) - bytes.data);
}

bool utf8_is_valid(Bytes bytes) {
    for (const char *end; bytes.size && !g_utf8_validate_len(bytes.data, bytes.size, &end);) {
        if (*end)
            return false;
        bytes = bytes_slice(bytes, (size_t)(end - bytes.data) + 1, bytes.size);
    }
    return true;
}

void utf8_add(Buf *out, uint32_t code) {
    char bytes[6];
    buf_add(out, (Bytes){bytes, (size_t)g_unichar_to_utf8(code, bytes)});
}

// By way of upper case, because one capital may have two small forms, as sigma has. GLib's
// functions leave out some that have a case, such as the Roman numerals.
uint32_t letter_folded(uint32_t code) {
    return (uint32_t)u_tolower(u_toupper((UChar32)code));
}

static bool is_printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !control && !reorders && code != 0xFEFF && code != 0xFFFE && code != 0xFFFF;
}

static void escape(Buf *out, Bytes bytes, size_t limit, bool one_line) {
    size_t at = 0;
    while (at < bytes.size && at < limit) {
        uint32_t code = 0;
        size_t length = utf8_decode(&code, bytes_slice(bytes, at, bytes.size));
        bool layout = length && (code == '\n' || code == '\t');
        if (layout && one_line) {
            buf_add_text(out, code == '\n' ? "\\n" : "\\t");
        } else if (layout || (length && is_printable(code))) {
            buf_add(out, bytes_slice(bytes, at, at + length));
        } else {
            buf_format(out, "\\x%02x", (unsigned char)bytes.data[at]);
            length = 1;
        }
        at += length;
    }
    if (at < bytes.size)
        buf_add_text(out, "...");
}

void text_escape(Buf *out, Bytes bytes, size_t limit) {
    escape(out, bytes, limit, false);
}

void text_escape_line(Buf *out, Bytes bytes, size_t limit) {
    escape(out, bytes, limit, true);
}

const char *text_shown(Arena *arena, const char *untrusted) {
    Buf shown = {0};
    text_escape_line(&shown, bytes_of(untrusted), SHOWN_NAME_LIMIT);
    return buf_finish(&shown, arena);
}

void text_indent(Buf *out, Bytes text, const char *indent) {
    for (Bytes line; bytes_next_line(&line, &text);) {
        if (line.size)
            buf_add_text(out, indent);
        buf_add(out, line);
        buf_add_char(out, '\n');
    }
}

static size_t smaller(size_t left, size_t right) {
    return left < right ? left : right;
}

static bool same_letter(char left, char right) {
    return tolower((unsigned char)left) == tolower((unsigned char)right);
}

// Edits from one word to the other, case aside; swapping two neighbours is one edit.
static size_t distance(const char *from, const char *to) {
    size_t rows = strlen(from), columns = strlen(to);
    if (rows > LONGEST_COMPARED_WORD || columns > LONGEST_COMPARED_WORD)
        return SIZE_MAX;
    size_t cost[LONGEST_COMPARED_WORD + 1][LONGEST_COMPARED_WORD + 1] = {{0}};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t best = i + j;
            if (i && j)
                best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(from[i - 1], to[j - 1]));
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *text_closest(const char *word, const char *const *candidates, size_t count) {
    const char *closest = NULL;
    size_t least = 2 + strlen(word) / 4;
    for (size_t i = 0; i < count; i++) {
        size_t edits = distance(word, candidates[i]);
        if (edits < least) {
            least = edits;
            closest = candidates[i];
        }
    }
    return closest;
}

const char *text_plural(size_t count) {
    return count == 1 ? "" : "s";
}
