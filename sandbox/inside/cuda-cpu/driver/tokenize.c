#include "tokens.h"

#include <stdlib.h>

static const LongMark cuda_marks[] = {
    {"::", "::"}, {"->", "->"}, {"<<<", "<<<"}, {">>>", ">>>"}, {0}};

typedef struct {
    Tokens *tokens;
    Lexer lexer;
    // What the last line marker said.
    Bytes file;
    unsigned line_offset;
    bool in_system_header;
} Reader;

static bool next_in_directive(Token *out, Reader *reader) {
    return reader->lexer.in_directive && lexer_next(out, &reader->lexer) &&
           out->kind != TOKEN_DIRECTIVE_END;
}

// # 12 "file" 1 3, where 1 says that the file is entered and 3 that it is a system header.
static void read_line_marker(Reader *reader) {
    Token number, name;
    if (!next_in_directive(&number, reader) || number.kind != TOKEN_NUMBER ||
        !next_in_directive(&name, reader) || name.kind != TOKEN_STRING)
        return;
    Tokens *tokens = reader->tokens;
    reader->file = token_inside(&name);
    reader->line_offset =
        (unsigned)strtoul(token_text(tokens->arena, &number), NULL, 10) - (unsigned)name.line - 1;
    bool entered = reader->in_system_header = false;
    for (Token flag; next_in_directive(&flag, reader);) {
        entered |= token_is(&flag, "1");
        reader->in_system_header |= token_is(&flag, "3");
    }
    Strings *list = reader->in_system_header ? &tokens->system_included : &tokens->included;
    if (entered)
        *VEC_ADD(tokens->arena, list) =
            arena_copy(tokens->arena, reader->file.data, reader->file.size);
}

static void add_token(Reader *reader, const Token *token) {
    Tokens *tokens = reader->tokens;
    *VEC_ADD(tokens->arena, &tokens->list) = (PlacedToken){
        .kind = token->kind,
        .text = {tokens->text.data + token->start, token->end - token->start},
        .file = reader->file,
        .line = (unsigned)token->line + reader->line_offset,
        .in_system_header = reader->in_system_header,
    };
}

Tokens tokens_read(Arena *arena, Bytes text) {
    Tokens tokens = {.arena = arena, .text = text};
    Reader reader = {&tokens, lexer_start(arena, text), .file = bytes_of("")};
    reader.lexer.long_marks = cuda_marks;
    for (Token token; lexer_next(&token, &reader.lexer);) {
        if (token.kind == TOKEN_DIRECTIVE)
            read_line_marker(&reader);
        else if (!reader.lexer.in_directive && token.kind != TOKEN_DIRECTIVE_END)
            add_token(&reader, &token);
    }
    return tokens;
}
