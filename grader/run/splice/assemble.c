#include "splice/assemble.h"

#include "base/lexer.h"

#include <string.h>

static void add_line_mark(Buf *out, Position position) {
    buf_format(out, "#line %d \"", position.line);
    for (const char *at = position.file; *at; at++) {
        if (*at == '"' || *at == '\\' || *at == '?' || (unsigned char)*at < ' ')
            buf_format(out, "\\%03o", (unsigned char)*at);
        else
            buf_add_char(out, *at);
    }
    buf_add_text(out, "\"\n");
}

static bool is_seam(const Excerpt *excerpt, int line) {
    VEC_EACH (seam, &excerpt->seams)
        if (seam->line == excerpt->lines_before + line)
            return true;
    return false;
}

// The empty line at the end takes up a last backslash.
static void add_excerpt(Buf *out, const Excerpt *excerpt) {
    if (!excerpt->name)
        return;
    SCOPED(arena_dispose) Arena scratch = {0};
    add_line_mark(out, excerpt_position(&scratch, excerpt, 1));
    Bytes rest = excerpt->text, line;
    for (int number = 1; bytes_next_line(&line, &rest); number++) {
        if (number > 1 && is_seam(excerpt, number)) {
            add_line_mark(out, excerpt_position(&scratch, excerpt, number + 1));
        } else {
            buf_add(out, line);
            buf_add_char(out, '\n');
        }
    }
    buf_add_char(out, '\n');
}

static bool disturbs_comment(const char *text, size_t at) {
    if (text[at] == '\\') {
        char next = text[at + 1 + strspn(text + at + 1, " \t\f\v")];
        return next == '\n' || !next;
    }
    bool beside_star = text[at + 1] == '*' || (at && text[at - 1] == '*');
    bool ends_trigraph = at > 1 && text[at - 1] == '?' && text[at - 2] == '?';
    return !text[at] || (text[at] == '/' && (beside_star || ends_trigraph));
}

// The text without its comments, and without anything that would end or disturb a comment.
static void add_harmless(Buf *out, Bytes text) {
    SCOPED(arena_dispose) Arena scratch = {0};
    char *copy = arena_alloc(&scratch, text.size + 1);
    for (size_t i = 0; i < text.size; i++)
        copy[i] = (char)(text.data[i] == '\n' || text.data[i] == '\t' ? text.data[i] : ' ');
    Lexer lexer = lexer_start(&scratch, text);
    for (Token token; lexer_next(&token, &lexer);)
        memcpy(copy + token.start, text.data + token.start, token.end - token.start);
    for (size_t i = text.size; i--;)
        if (disturbs_comment(copy, i))
            copy[i] = ' ';
    Bytes rest = {copy, text.size};
    for (Bytes line; bytes_next_line(&line, &rest);) {
        while (line.size && line.data[line.size - 1] == ' ')
            line.size--;
        buf_add(out, line);
        buf_add_char(out, '\n');
    }
}

// GCC quotes line N of "answer.c" by reading that file, which would show a line of the head. So
// the file begins with a comment that holds the answer at its own line numbers.
static void add_lines_to_quote(Buf *out, const Excerpt *answer) {
    SCOPED(buf_dispose) Buf lines = {0};
    for (int i = 0; i < answer->lines_before; i++)
        buf_add_char(&lines, '\n');
    add_harmless(&lines, answer->text);
    buf_add_text(out, "/* ");
    buf_add(out, buf_bytes(&lines));
    buf_add_text(out, " */\n");
}

void assemble(Buf *out, const SourcePart *part) {
    const Frame *frame = &part->frame;
    bool is_framed = frame->head.name || frame->foot.name;
    if (!part->is_code || (!is_framed && !part->source.seams.count)) {
        buf_add(out, part->source.text);
    } else {
        add_lines_to_quote(out, &part->source);
        add_excerpt(out, &frame->head);
        buf_add_text(out, part->before ? part->before : "");
        add_excerpt(out, &part->source);
        buf_add_text(out, part->after ? part->after : "");
        add_excerpt(out, &frame->foot);
    }
}
