#include "course/diagnose.h"

#include <ctype.h>

static const char *const CURLY_QUOTES[] = {"\u2018", "\u2019", "\u201c", "\u201d", "\u201e"};
enum { CURLY_QUOTE_SIZE = 3 };

// The offset of the first curly quote, or the size.
static size_t find_curly_quote(Bytes text) {
    for (size_t at = 0; at < text.size; at++)
        for (size_t i = 0; i < COUNT_OF(CURLY_QUOTES); i++)
            if (bytes_start_with(bytes_slice(text, at, text.size), CURLY_QUOTES[i]))
                return at;
    return text.size;
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool has_unquoted_placeholder(Bytes line) {
    char quote = 0;
    for (size_t at = 0; at < line.size; at++) {
        char character = line.data[at];
        if (character == quote)
            quote = 0;
        else if (!quote && (character == '"' || character == '\''))
            quote = character;
        if (quote || character != '{')
            continue;
        size_t end = at + 1;
        while (end < line.size && is_name_character(line.data[end]))
            end++;
        if (end > at + 1 && end < line.size && line.data[end] == '}')
            return true;
    }
    return false;
}

static bool is_indented_with(Bytes line, const char *space) {
    while (bytes_start_with(line, " "))
        line = bytes_slice(line, 1, line.size);
    return bytes_start_with(line, space);
}

static const char *syntax_hint(const char *problem, const char *context, Bytes line, Bytes above) {
    if (bytes_start_with(line, "```"))
        return "remove the Markdown fences (```) around the file";
    if (bytes_start_with(bytes_trim(line), "//") || bytes_start_with(bytes_trim(above), "//"))
        return "a comment starts with #, not with //";
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        return "in double quotes a backslash starts an escape; use single quotes, as in '\\d+'";
    if (is_indented_with(line, "\t") || strstr(problem, "tab character"))
        return "indent with spaces, not tabs";
    if (bytes_contain(line, "\u00a0"))
        return "this line has a no-break space; type a plain one";
    if (find_curly_quote(line) < line.size)
        return "replace the curly quotes with straight ones (' or \")";
    if (has_unquoted_placeholder(line))
        return "a value with a placeholder needs quotes here, as in \"{ranks}.txt\"";
    if (strstr(context, "quoted scalar"))
        return "this quote is never closed";
    if (strstr(context, "flow"))
        return "a bracket is not closed, a comma is missing, or a value needs quotes";
    if (strstr(context, "simple key"))
        return "write `key: value`, with a space after the colon";
    if (strstr(problem, "mapping values"))
        return "check the indentation and the line above; a value that holds \": \" needs quotes";
    return "check the indentation; a value that starts with one of [ { * & ! | > % @ , needs "
           "quotes";
}

static Position position_of_offset(Bytes text, size_t offset) {
    Position position = {1, 1};
    for (size_t at = 0; at < offset && at < text.size; at++) {
        if (text.data[at] == '\n')
            position = (Position){position.line + 1, 1};
        else if ((text.data[at] & 0xC0) != 0x80)
            position.column++;
    }
    return position;
}

// What is never closed is noticed late, so its start is the better place to show.
static bool is_noticed_late(const Document *document, const yaml_parser_t *parser,
                            const char *context) {
    Bytes opening = document_rest_of_line(document, position_of_mark(parser->context_mark));
    bool meant_for_one_line = strstr(context, "flow") && bytes_trim(opening).size > 1;
    return strstr(context, "simple key") || strstr(parser->problem, "found unexpected end") ||
           (meant_for_one_line && parser->problem_mark.line > parser->context_mark.line);
}

void diagnose_syntax(Error *error, const Document *document, const yaml_parser_t *parser) {
    if (!parser->problem) {
        error_set(error, ERROR_SYSTEM, "cannot read %s: out of memory", document->name);
        return;
    }
    if (parser->error == YAML_READER_ERROR) {
        document_error(error, document, position_of_offset(document->text, parser->problem_offset),
                       "%s; save the file as plain text", parser->problem);
        return;
    }
    const char *context = parser->context ? parser->context : "";
    Position position = position_of_mark(
        is_noticed_late(document, parser, context) ? parser->context_mark : parser->problem_mark);
    Bytes line = document_rest_of_line(document, (Position){position.line, 1});
    Bytes above = document_rest_of_line(document, (Position){position.line - 1, 1});
    document_error(error, document, position, "not valid YAML: %s; %s", parser->problem,
                   syntax_hint(parser->problem, context, line, above));
}

bool diagnose_curly_quotes(const Node *scalar, Error *error) {
    Bytes text = bytes_of(scalar->text);
    if (scalar->quoted || !text.size || find_curly_quote(text) != 0)
        return true;
    Bytes rest = bytes_slice(text, CURLY_QUOTE_SIZE, text.size);
    bool closes_early = find_curly_quote(rest) + CURLY_QUOTE_SIZE < rest.size;
    return closes_early ||
           fail_at(error, scalar,
                   "curly quotes would become part of the text; use straight ones (' or \")");
}

// "rank #\d+" and "rank # 3" are cut; "done  # the last line" has a comment.
static bool is_cut_by_comment(const Node *pattern) {
    Bytes after = document_rest_of_line(pattern->document, pattern->end);
    Bytes comment = bytes_trim(after);
    if (pattern->quoted || !bytes_start_with(comment, "#"))
        return false;
    if (comment.size == 1 || comment.data[1] != ' ')
        return true;
    if (!bytes_start_with(after, " #"))
        return false;
    for (size_t i = 0; i < comment.size; i++)
        if (strchr("\\$[*+", comment.data[i]))
            return true;
    return comment.size > 2 && isdigit((unsigned char)comment.data[2]);
}

bool diagnose_pattern(const Node *pattern, Error *error) {
    if (is_cut_by_comment(pattern))
        return fail_at(error, pattern,
                       "the # starts a comment and cuts this pattern; put it in single quotes");
    if (strchr(pattern->text, '\b'))
        return fail_at(error, pattern,
                       "in double quotes \\b is a backspace; put the pattern in single quotes");
    return true;
}
