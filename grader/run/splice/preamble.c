#include "splice/preamble.h"

#include "splice/reader.h"

#include <string.h>

static bool includes_installed_header(const Token *directive, const Reader *reader) {
    const Token *name = reader_word(reader, 1);
    return token_is(directive, "include") && name->kind == TOKEN_HEADER &&
           bytes_start_with(name->text, "<");
}

// A comment may follow on the line, and go on over further ones.
static bool find_line_end(size_t *out, Bytes text, size_t from) {
    const char *end = memchr(text.data + from, '\n', text.size - from);
    *out = end ? (size_t)(end - text.data) + 1 : text.size;
    Bytes rest = bytes_slice(text, from, *out);
    return end && !bytes_contain(rest, "\\") &&
           (!bytes_contain(rest, "/*") || bytes_contain(rest, "*/"));
}

Bytes preamble_of(const TreeFile *file) {
    SCOPED(arena_dispose) Arena arena = {0};
    Bytes text = file->host_path ? bytes_of("") : file->content;
    Reader reader = reader_start(&arena, text);
    Token token;
    if (!reader_next(&token, &reader) || token.kind != TOKEN_DIRECTIVE || !token_is(&token, "line"))
        return bytes_of("");
    size_t start = token.start, end = start, line_end;
    while (reader_next(&token, &reader) && token.kind == TOKEN_DIRECTIVE) {
        if (includes_installed_header(&token, &reader) &&
            find_line_end(&line_end, text, reader_word(&reader, 1)->end))
            end = line_end;
        else if (!token_is(&token, "define"))
            break;
    }
    return bytes_slice(text, start, end);
}

void preamble_leave_out(Buf *out, const TreeFile *file) {
    Bytes text = file->content, preamble = preamble_of(file), rest = preamble, line;
    size_t start = preamble.size ? (size_t)(preamble.data - text.data) : 0;
    buf_add(out, bytes_slice(text, 0, start));
    for (bool is_mark = true; bytes_next_line(&line, &rest); is_mark = false) {
        buf_add(out, is_mark ? line : bytes_of(""));
        buf_add_char(out, '\n');
    }
    buf_add(out, bytes_slice(text, start + preamble.size, text.size));
}
