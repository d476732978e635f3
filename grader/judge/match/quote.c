#include "match/quote.h"

#include "base/text.h"

enum { QUOTE_ROOM = 60 };

static bool continues_character(char byte) {
    return (byte & 0xC0) == 0x80;
}

size_t count_characters(Bytes text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += !continues_character(text.data[i]);
    return count;
}

size_t clip_start(Bytes text, size_t focus, size_t room) {
    size_t start = text.size > room && focus > 3 * room / 4 ? focus - room / 2 : 0;
    for (int back = 0; back < 3 && start && start < text.size; back++)
        start -= continues_character(text.data[start]);
    return start;
}

void add_from(Buf *out, Bytes text, size_t start, size_t room) {
    buf_add_text(out, start ? "..." : "");
    text_escape_line(out, bytes_slice(text, start, text.size), room);
}

void add_clipped(Buf *out, Bytes text, size_t focus, size_t room) {
    add_from(out, text, clip_start(text, focus, room), room);
}

void add_quoted(Buf *out, Bytes text, size_t focus) {
    buf_add_char(out, '"');
    add_clipped(out, text, focus, QUOTE_ROOM);
    buf_add_char(out, '"');
}

void add_row(Buf *out, const Comparison *comparison, Bytes row) {
    if (comparison->kind != MATCH_TABLE || comparison->separator.size) {
        add_quoted(out, row, 0);
        return;
    }
    SCOPED(buf_dispose) Buf text = {0};
    Cell cell;
    Cells cells = cells_of(comparison, SIDE_ACTUAL, row);
    while (text.size <= QUOTE_ROOM && next_cell(&cell, &cells)) {
        buf_add_text(&text, text.size ? " " : "");
        buf_add(&text, bytes_slice(cell.text, 0, (size_t)2 * QUOTE_ROOM));
    }
    add_quoted(out, buf_bytes(&text), 0);
}
