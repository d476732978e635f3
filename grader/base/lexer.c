#include "base/lexer.h"

#include <stdint.h>
#include <string.h>

enum { END = -1, LONGEST_RAW_DELIMITER = 16 };

static const LongMark USUAL_MARKS[] = {{"::", "::"}, {"->", "->"},  {"--", "--"}, {"&&", "&&"},
                                       {"==", "=="}, {"!=", "!="},  {"<=", "<="}, {"<<", "<<"},
                                       {"<%", "{"},  {"%>", "}"},   {"<:", "["},  {":>", "]"},
                                       {"%:", "#"},  {"?\?=", "#"}, {0}};

static bool is_blank(int byte) {
    return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v' || byte == '\r' || !byte;
}

static bool is_digit(int byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_word_byte(int byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_' ||
           is_digit(byte) || byte >= 0x80 || byte == '$';
}

// GCC also joins lines when blanks follow the backslash.
static size_t skip_splices(Bytes text, size_t at) {
    while (at < text.size && text.data[at] == '\\') {
        size_t next = at + 1;
        while (next < text.size && is_blank(text.data[next]))
            next++;
        if (next < text.size && text.data[next] != '\n')
            break;
        at = next < text.size ? next + 1 : next;
    }
    return at;
}

static int peek_past_splices(const Lexer *lexer, int ahead) {
    size_t at = skip_splices(lexer->text, lexer->at);
    for (; ahead && at < lexer->text.size; ahead--)
        at = skip_splices(lexer->text, at + 1);
    return at < lexer->text.size ? (unsigned char)lexer->text.data[at] : END;
}

// Nearly every byte is one, and then no splice has to be looked for.
static inline bool at_plain_byte(const Lexer *lexer) {
    return lexer->at < lexer->text.size && lexer->text.data[lexer->at] != '\\';
}

static inline int peek(const Lexer *lexer, int ahead) {
    return !ahead && at_plain_byte(lexer) ? (unsigned char)lexer->text.data[lexer->at]
                                          : peek_past_splices(lexer, ahead);
}

static inline void pass_splices(Lexer *lexer) {
    if (!at_plain_byte(lexer))
        lexer->at = skip_splices(lexer->text, lexer->at);
}

static inline void advance(Lexer *lexer, size_t count) {
    for (; count; count--) {
        pass_splices(lexer);
        lexer->at += lexer->at < lexer->text.size;
    }
}

static bool comes_next(const Lexer *lexer, const char *text) {
    for (int i = 0; text[i]; i++)
        if (peek(lexer, i) != text[i])
            return false;
    return true;
}

static bool take(Lexer *lexer, const char *text) {
    if (!comes_next(lexer, text))
        return false;
    advance(lexer, strlen(text));
    return true;
}

static int present_line(Lexer *lexer) {
    int line = lexer->line;
    for (size_t at = lexer->counted; at < lexer->at; at++)
        line += lexer->text.data[at] == '\n';
    lexer->counted = lexer->at;
    return lexer->line = line;
}

static bool at_line_end(const Lexer *lexer) {
    int next = peek(lexer, 0);
    return next == '\n' || next == END;
}

static void run_to_end(Lexer *lexer, const char *what, int line) {
    lexer->unclosed = what;
    lexer->unclosed_line = line;
    lexer->at = lexer->text.size;
}

static void skip_block_comment(Lexer *lexer) {
    int line = present_line(lexer);
    while (peek(lexer, 0) != END) {
        if (peek(lexer, 0) == '*' && take(lexer, "*/"))
            return;
        advance(lexer, 1);
    }
    run_to_end(lexer, "comment", line);
}

// Stops at the line end that closes a directive.
static void skip_space(Lexer *lexer) {
    for (;;) {
        int next = peek(lexer, 0);
        if (next == '\n' && !lexer->in_directive) {
            lexer->line_has_token = false;
            advance(lexer, 1);
        } else if (is_blank(next)) {
            advance(lexer, 1);
        } else if (next == '/' && take(lexer, "/*")) {
            skip_block_comment(lexer);
        } else if (next == '/' && take(lexer, "//")) {
            while (!at_line_end(lexer))
                advance(lexer, 1);
        } else {
            pass_splices(lexer);
            return;
        }
    }
}

// One that is never closed ends with its line.
static void skip_quoted(Lexer *lexer, int closer, bool has_escapes) {
    advance(lexer, 1);
    while (!at_line_end(lexer)) {
        int byte = peek(lexer, 0);
        advance(lexer, 1);
        if (byte == closer)
            return;
        if (byte == '\\' && has_escapes && !at_line_end(lexer))
            advance(lexer, 1);
    }
}

// Lines are not joined inside a raw string.
static bool skip_raw_string(Lexer *lexer, int line) {
    Bytes rest = bytes_slice(lexer->text, skip_splices(lexer->text, lexer->at) + 1, SIZE_MAX);
    size_t length = 0;
    while (length < rest.size && length <= LONGEST_RAW_DELIMITER &&
           !strchr("() \\\t\n", rest.data[length]))
        length++;
    if (length == rest.size || length > LONGEST_RAW_DELIMITER || rest.data[length] != '(')
        return false;
    char closer[LONGEST_RAW_DELIMITER + 2] = ")";
    memcpy(closer + 1, rest.data, length);
    closer[length + 1] = '"';
    const char *end = memmem(rest.data, rest.size, closer, length + 2);
    if (end)
        lexer->at = (size_t)(end - lexer->text.data) + length + 2;
    else
        run_to_end(lexer, "raw string", line);
    return true;
}

static void skip_number(Lexer *lexer) {
    for (int previous = 0;; advance(lexer, 1)) {
        int next = peek(lexer, 0);
        bool sign = (next == '+' || next == '-') && previous && strchr("eEpP", previous);
        bool separator = next == '\'' && is_word_byte(peek(lexer, 1));
        if (!is_word_byte(next) && next != '.' && !sign && !separator)
            return;
        previous = next;
    }
}

static Bytes spelling(const Lexer *lexer, size_t start) {
    Bytes text = {lexer->text.data + start, lexer->at - start};
    if (text.size == 1 || !memchr(text.data, '\n', text.size))
        return text;
    char *joined = arena_alloc(lexer->arena, text.size);
    size_t size = 0;
    for (size_t at = skip_splices(text, 0); at < text.size; at = skip_splices(text, at + 1))
        joined[size++] = text.data[at];
    return (Bytes){joined, size};
}

static TokenKind read_word(Lexer *lexer, const Token *token) {
    while (is_word_byte(peek(lexer, 0)))
        advance(lexer, 1);
    bool raw = peek(lexer, 0) == '"' &&
               word_is_among(spelling(lexer, token->start), "R LR uR UR u8R") &&
               skip_raw_string(lexer, token->line);
    return raw ? TOKEN_STRING : TOKEN_WORD;
}

static Bytes read_mark(Lexer *lexer) {
    size_t start = lexer->at;
    char first = lexer->text.data[start];
    if (first == '(' || first == ')' || first == ',' || first == ';' || first == '*')
        return (Bytes){lexer->text.data + lexer->at++, 1};
    bool opens_template = first == '<' && comes_next(lexer, "<::") && !comes_next(lexer, "<::>");
    for (const LongMark *mark = lexer->long_marks; mark->written && !opens_template; mark++)
        if (mark->written[0] == first && take(lexer, mark->written))
            return bytes_of(mark->meant);
    advance(lexer, 1);
    return spelling(lexer, start);
}

static void read_token(Token *token, Lexer *lexer) {
    int first = peek(lexer, 0);
    if (lexer->header_may_follow && (first == '<' || first == '"')) {
        token->kind = TOKEN_HEADER;
        skip_quoted(lexer, first == '<' ? '>' : '"', false);
    } else if (is_digit(first) || (first == '.' && is_digit(peek(lexer, 1)))) {
        token->kind = TOKEN_NUMBER;
        skip_number(lexer);
    } else if (is_word_byte(first)) {
        token->kind = read_word(lexer, token);
    } else if (first == '"' || first == '\'') {
        token->kind = first == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        skip_quoted(lexer, first, true);
    } else {
        token->text = read_mark(lexer);
        bool opens = !lexer->line_has_token && token_is(token, "#");
        token->kind = opens ? TOKEN_DIRECTIVE : TOKEN_MARK;
        return;
    }
    token->text = spelling(lexer, token->start);
}

Lexer lexer_start(Arena *arena, Bytes text) {
    return (Lexer){.arena = arena, .text = text, .long_marks = USUAL_MARKS, .line = 1};
}

bool lexer_next(Token *out, Lexer *lexer) {
    skip_space(lexer);
    *out = (Token){TOKEN_DIRECTIVE_END, present_line(lexer), {"", 0}, lexer->at, lexer->at};
    if (at_line_end(lexer)) {
        bool ends_directive = lexer->in_directive;
        lexer->in_directive = lexer->header_may_follow = false;
        return ends_directive;
    }
    read_token(out, lexer);
    out->end = lexer->at;
    lexer->line_has_token = true;
    lexer->in_directive |= out->kind == TOKEN_DIRECTIVE;
    lexer->header_may_follow =
        lexer->in_directive &&
        ((out->kind == TOKEN_WORD &&
          token_is_among(out, "include include_next import embed __has_include")) ||
         (lexer->header_may_follow && token_is(out, "(")));
    return true;
}

bool lexer_next_in_code(Token *out, Lexer *lexer) {
    while (lexer_next(out, lexer))
        if (!lexer->in_directive && out->kind != TOKEN_DIRECTIVE_END)
            return true;
    return false;
}

const char *lexer_find_comment(Arena *arena, const char *line) {
    Lexer lexer = lexer_start(arena, bytes_of(line));
    for (Token token; !comes_next(&lexer, "//") && !comes_next(&lexer, "/*");) {
        if (is_blank(peek(&lexer, 0)))
            advance(&lexer, 1);
        else if (!lexer_next(&token, &lexer))
            return NULL;
    }
    return line + lexer.at;
}

bool word_is_among(Bytes word, const char *list) {
    while (*list) {
        size_t length = 0;
        while (list[length] && list[length] != ' ')
            length++;
        if (length == word.size && bytes_equal(word, (Bytes){list, length}))
            return true;
        list += length + (list[length] == ' ');
    }
    return false;
}

bool token_is_among(const Token *token, const char *list) {
    return word_is_among(token->text, list);
}

int token_nesting(const Token *token) {
    if (token->kind != TOKEN_MARK)
        return 0;
    char mark = token->text.data[0];
    return (mark == '(' || mark == '[' || mark == '{') -
           (mark == ')' || mark == ']' || mark == '}');
}

const char *token_text(Arena *arena, const Token *token) {
    return arena_copy(arena, token->text.data, token->text.size);
}

Bytes token_inside(const Token *token) {
    return bytes_slice(token->text, 1, token->text.size ? token->text.size - 1 : 0);
}
