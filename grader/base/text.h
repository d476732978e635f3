// Text as people save it, and text as it is safe to show.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/vec.h"

#include <stdint.h>

// The length of the UTF-8 character at the start of `bytes`, or 0 if there is no valid one;
// `code` is then the first byte.
size_t utf8_decode(uint32_t *code, Bytes bytes);
bool utf8_is_valid(Bytes bytes);
void utf8_add(Buf *out, uint32_t code);
// The same for a letter in upper and in lower case.
uint32_t letter_folded(uint32_t code);

// How to read what is neither UTF-8 nor UTF-16.
typedef enum {
    CODE_PAGE_NONE,    // the bytes stay as they are, as a program's string literals must
    CODE_PAGE_WINDOWS, // Windows-1252
    CODE_PAGE_ZIP,     // DOS's code page 850, or Windows-1252 where only that has letters
} CodePage;

typedef struct {
    const char *name; // ICU's
    size_t mark_size; // of the byte-order mark
} Encoding;

// The one place where bytes become text. Adds them as UTF-8 without a byte-order mark, and tells
// how they were saved.
Encoding text_decode(Buf *out, Bytes bytes, CodePage page);
// The way back, without the mark.
void text_encode(Buf *out, Bytes text, Encoding encoding);
// Without UTF-8's byte-order mark.
Bytes text_without_mark(Bytes text);
// Turns CRLF and a lone CR into LF.
void text_normalize_line_ends(Buf *text);

// Valid UTF-8 that is safe on a terminal: control characters other than tab and line end,
// direction overrides and invalid bytes become \xNN. After `limit` input bytes it ends in "...".
void text_escape(Buf *out, Bytes bytes, size_t limit);
// The same on one line: tabs and line ends become \t and \n.
void text_escape_line(Buf *out, Bytes bytes, size_t limit);
// text_escape_line of at most 200 bytes, for a name inside a message.
const char *text_shown(Arena *arena, const char *untrusted);
// Adds each line of `text` after `indent`.
void text_indent(Buf *out, Bytes text, const char *indent);

// The candidate that `word` most likely is a slip for, or NULL if none is near.
const char *text_closest(const char *word, const char *const *candidates, size_t count);
// "" for 1, else "s".
const char *text_plural(size_t count);

#endif
