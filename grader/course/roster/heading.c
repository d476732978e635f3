#include "roster/heading.h"

#include "base/text.h"

#include <ctype.h>

enum { SHOWN_HEADINGS = 40 };

typedef struct {
    Bytes text;
    size_t at;
    int last;
} Letters;

// Of ASCII, and of the second byte of a letter such as Ä.
static int lower(int before, unsigned char byte) {
    return before == 0xC3 && byte < 0x9F ? byte | 0x20 : tolower(byte);
}

// 0 at the end; a gap between two digits is a space.
static int next_letter(Letters *letters) {
    for (size_t from = letters->at; letters->at < letters->text.size; letters->at++) {
        unsigned char byte = (unsigned char)letters->text.data[letters->at];
        if (!isalnum(byte) && byte < 0x80)
            continue;
        if (letters->at > from && isdigit(byte) && isdigit(letters->last))
            return letters->last = ' ';
        letters->at++;
        return letters->last = lower(letters->last, byte);
    }
    return 0;
}

bool heading_same(Bytes left, Bytes right) {
    Letters one = {.text = left}, other = {.text = right};
    for (bool any = false;; any = true) {
        int letter = next_letter(&one);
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
