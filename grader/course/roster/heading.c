#include "roster/heading.h"

#include "base/text.h"

#include <glib.h>

enum { SHOWN_HEADINGS = 40 };

typedef struct {
    Bytes text;
    size_t at;
    uint32_t last;
} Letters;

static bool is_digit(uint32_t code) {
    return code >= '0' && code <= '9';
}

// 0 at the end; a gap between two digits is a space.
static uint32_t next_letter(Letters *letters) {
    for (size_t from = letters->at; letters->at < letters->text.size; letters->at++) {
        uint32_t code = 0;
        size_t size = utf8_decode(&code, bytes_slice(letters->text, letters->at, SIZE_MAX));
        if (code < 0x80 ? !g_ascii_isalnum(code) : g_unichar_isspace(code)) {
            letters->at += size ? size - 1 : 0;
            continue;
        }
        if (letters->at > from && is_digit(code) && is_digit(letters->last))
            return letters->last = ' ';
        letters->at += size ? size : 1;
        return letters->last = letter_folded(code);
    }
    return 0;
}

bool heading_same(Bytes left, Bytes right) {
    Letters one = {.text = left}, other = {.text = right};
    for (bool any = false;; any = true) {
        uint32_t letter = next_letter(&one);
        if (letter != next_letter(&other))
            return false;
        if (!letter)
            return any;
    }
}

static Bytes take_name(const char **names) {
    Bytes name = {*names, strcspn(*names, "|")};
    *names += name.size + ((*names)[name.size] == '|');
    return name;
}

bool heading_is(Bytes heading, const char *names) {
    while (*names)
        if (heading_same(heading, take_name(&names)))
            return true;
    return false;
}

size_t headings_find(const Strings *headings, const char *names) {
    while (*names) {
        Bytes name = take_name(&names);
        for (size_t column = 0; column < headings->count; column++)
            if (heading_same(bytes_of(headings->items[column]), name))
                return column;
    }
    return NO_COLUMN;
}

const char *headings_shown(Arena *arena, const Strings *headings) {
    Buf list = {0};
    for (size_t i = 0; i < headings->count && i < SHOWN_HEADINGS; i++)
        buf_format(&list, "%s\"%s\"", i ? ", " : "", text_shown(arena, headings->items[i]));
    if (headings->count > SHOWN_HEADINGS)
        buf_format(&list, " and %zu more", headings->count - SHOWN_HEADINGS);
    return buf_finish(&list, arena);
}
