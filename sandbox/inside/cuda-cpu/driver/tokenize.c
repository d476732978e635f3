#include "tokens.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Tokens *tokens;
    const char *at, *end;
    Token place; // the file and line that the next token gets
} Reader;

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || (byte & 0x80);
}

static Bytes between(const char *start, const char *end) {
    return (Bytes){start, (size_t)(end - start)};
}

static const char *line_end(const char *at, const char *end) {
    const char *found = memchr(at, '\n', (size_t)(end - at));
    return found ? found : end;
}

// An unclosed quote ends with its line.
static const char *skip_quoted(const char *at, const char *end) {
    char quote = *at++;
    while (at < end && *at != quote && *at != '\n')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end && *at == quote ? at + 1 : at;
}

static const char *skip_raw_string(const char *quote, const char *end) {
    const char *open = memchr(quote, '(', (size_t)(end - quote));
    if (!open)
        return end;
    Bytes delimiter = between(quote + 1, open);
    for (const char *at = open; (size_t)(end - at) >= delimiter.size + 2; at++)
        if (*at == ')' && at[delimiter.size + 1] == '"' &&
            bytes_equal((Bytes){at + 1, delimiter.size}, delimiter))
            return at + delimiter.size + 2;
    return end;
}

static const char *skip_number(const char *at, const char *end) {
    for (at++; at < end; at++) {
        bool separator = *at == '\'' && at + 1 < end && is_word_byte(at[1]);
        bool exponent_sign = (*at == '+' || *at == '-') && strchr("eEpP", at[-1]);
        if (!is_word_byte(*at) && *at != '.' && !separator && !exponent_sign)
            break;
    }
    return at;
}

static bool opens_raw_string(Bytes word) {
    return bytes_are(word, "R") || bytes_are(word, "LR") || bytes_are(word, "uR") ||
           bytes_are(word, "UR") || bytes_are(word, "u8R");
}

static const char *skip_token(TokenKind *kind, const char *start, const char *end) {
    *kind = TOKEN_LITERAL;
    if (*start == '"' || *start == '\'')
        return skip_quoted(start, end);
    if (isdigit((unsigned char)*start))
        return skip_number(start, end);
    const char *at = start;
    while (at < end && is_word_byte(*at))
        at++;
    if (at < end && *at == '"' && opens_raw_string(between(start, at)))
        return skip_raw_string(at, end);
    *kind = at > start ? TOKEN_WORD : TOKEN_SIGN;
    if (at > start)
        return at;
    Bytes rest = between(start, end);
    if (bytes_start_with(rest, "<<<") || bytes_start_with(rest, ">>>"))
        return start + 3;
    return start + (bytes_start_with(rest, "::") || bytes_start_with(rest, "->") ? 2 : 1);
}

// # 12 "file" 1 3, where 1 says that the file is entered and 3 that it is a system header.
static void read_directive(Reader *reader) {
    const char *start = reader->at, *end = line_end(start, reader->end);
    const char *quote = memchr(start, '"', (size_t)(end - start));
    reader->at = end;
    if (!quote || start[1] != ' ' || !isdigit((unsigned char)start[2]))
        return;
    const char *after = skip_quoted(quote, end);
    Bytes file = between(quote + 1, after > quote + 1 ? after - 1 : after);
    Bytes flags = between(after, end);
    reader->place.file = file;
    reader->place.line = (unsigned)strtoul(start + 2, NULL, 10) - 1;
    reader->place.in_system_header = bytes_contain(flags, "3");
    Tokens *tokens = reader->tokens;
    Strings *list = reader->place.in_system_header ? &tokens->system_included : &tokens->included;
    if (bytes_contain(flags, "1"))
        *VEC_ADD(tokens->arena, list) = arena_copy(tokens->arena, file.data, file.size);
}

static void read_token(Reader *reader) {
    Token token = reader->place;
    token.text = between(reader->at, skip_token(&token.kind, reader->at, reader->end));
    *VEC_ADD(reader->tokens->arena, &reader->tokens->list) = token;
    for (size_t i = 0; i < token.text.size; i++)
        reader->place.line += token.text.data[i] == '\n';
    reader->at += token.text.size;
}

Tokens tokens_read(Arena *arena, Bytes text) {
    Tokens tokens = {.arena = arena, .text = text};
    Reader reader = {&tokens, text.data, text.data + text.size, {.line = 1, .file = bytes_of("")}};
    while (reader.at < reader.end) {
        if (isspace((unsigned char)*reader.at))
            reader.place.line += *reader.at++ == '\n';
        else if (*reader.at == '#' && (reader.at == text.data || reader.at[-1] == '\n'))
            read_directive(&reader);
        else
            read_token(&reader);
    }
    return tokens;
}
