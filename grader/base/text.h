// Text as people save it, and text as it is safe to show.
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/vec.h"

#include <stdint.h>

// The length of the UTF-8 character at the start of `bytes`, or 0 if there is no valid one.
size_t utf8_decode(uint32_t *code, Bytes bytes);
bool utf8_is_valid(Bytes bytes);

// Drops a byte-order mark and turns UTF-16 (with a mark, or plainly so) into UTF-8. Other bytes
// stay as they are.
void text_decode_unicode(Buf *out, Bytes bytes);
// As text_decode_unicode, and what is then not UTF-8 is read as Windows-1252.
void text_decode(Buf *out, Bytes bytes);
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
