// Errors that show their place.
#include "base/text.h"
#include "course/diagnose.h"

enum { SHOWN_BEFORE_CARET = 100, SHOWN_AFTER_CARET = 100, MOST_NAMES_LISTED = 40 };

Position position_of_mark(yaml_mark_t mark) {
    return (Position){mark.line + 1, mark.column + 1};
}

static Bytes line_at(const Document *document, size_t number) {
    Bytes rest = document->text;
    for (Bytes line; number && bytes_next_line(&line, &rest);)
        if (--number == 0)
            return line;
    return bytes_of("");
}

static Bytes skip_characters(Bytes text, size_t count) {
    for (; count && text.size; count--) {
        uint32_t code;
        size_t length = utf8_decode(&code, text);
        text = bytes_slice(text, length ? length : 1, text.size);
    }
    return text;
}

Bytes document_rest_of_line(const Document *document, Position position) {
    return skip_characters(line_at(document, position.line), position.column - 1);
}

static void add_excerpt(Buf *out, const Document *document, Position position) {
    Bytes line = line_at(document, position.line),
          after = skip_characters(line, position.column - 1);
    SCOPED(buf_dispose) Buf before = {0};
    if (position.column > SHOWN_BEFORE_CARET) {
        buf_add_text(&before, "...");
        line = skip_characters(line, position.column - SHOWN_BEFORE_CARET);
    }
    text_escape(&before, bytes_slice(line, 0, line.size - after.size), SIZE_MAX);
    buf_format(out, "\n    %s", buf_text(&before));
    text_escape(out, after, SHOWN_AFTER_CARET);
    buf_add_text(out, "\n    ");
    for (Bytes rest = buf_bytes(&before); rest.size; rest = skip_characters(rest, 1))
        buf_add_char(out, rest.data[0] == '\t' ? '\t' : ' ');
    buf_add_char(out, '^');
}

void document_error(Error *error, const Document *document, Position position, const char *format,
                    ...) {
    SCOPED(buf_dispose) Buf cause = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format(&cause, "%s:%zu:%zu: ", document->name, position.line, position.column);
    buf_format_list(&cause, format, arguments);
    va_end(arguments);

    SCOPED(buf_dispose) Buf message = {0};
    text_escape_line(&message, buf_bytes(&cause), 2000);
    if (document->text.size)
        add_excerpt(&message, document, position);
    error_set(error, ERROR_INPUT, "%s", buf_text(&message));
}

bool names_contain(const char *const *names, const char *name) {
    for (; names && *names; names++)
        if (string_equal(*names, name))
            return true;
    return false;
}

void add_suggestion(Buf *out, const char *word, const char *const *known) {
    size_t count = 0;
    while (known && known[count])
        count++;
    const char *nearest = text_closest(word, known, count);
    if (nearest) {
        buf_format(out, "; did you mean \"%s\"?", nearest);
        return;
    }
    for (size_t i = 0; i < count && i < MOST_NAMES_LISTED; i++)
        buf_format(out, "%s%s", i ? ", " : "; the choices are: ", known[i]);
    if (count > MOST_NAMES_LISTED)
        buf_add_text(out, ", ...");
}

void node_error_unknown(Error *error, const Node *node, const char *what, const char *word,
                        const char *const *known) {
    SCOPED(buf_dispose) Buf advice = {0};
    const char *colon = strchr(word, ':');
    if (colon && node->kind == NODE_SCALAR && !node->quoted)
        buf_add_text(&advice, "; a colon needs a space after it");
    else
        add_suggestion(&advice, word, known);
    document_error(error, node->document, node->start, "unknown %s \"%s\"%s", what, word,
                   buf_text(&advice));
}
