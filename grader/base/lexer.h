// Preprocessing tokens of C, C++ and CUDA, read as GCC reads them: across spliced lines, with
// digraphs and raw strings. Line ends must be LF. The emulator's driver is built with this too, so
// it uses no library but libc.
#ifndef BASE_LEXER_H
#define BASE_LEXER_H

#include "base/buf.h"

#include <string.h>

typedef enum {
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_HEADER,    // "x.h" or <x.h>, where a directive takes one
    TOKEN_MARK,      // punctuation; `>` always stands alone, so that >> and > > read the same
    TOKEN_DIRECTIVE, // the # that opens one
    TOKEN_DIRECTIVE_END,
} TokenKind;

typedef struct {
    TokenKind kind;
    int line;
    Bytes text; // without line splices; a digraph has its plain spelling
    size_t start, end;
} Token;

// Punctuation of several bytes that is one token. None may start with one of ( ) , ; *
typedef struct {
    const char *written, *meant;
} LongMark;

typedef struct {
    Arena *arena; // for tokens that hold a line splice
    Bytes text;
    const LongMark *long_marks; // ends with {0}; a caller may put its own in place of the usual
    size_t at, counted;
    int line; // at `counted`
    bool line_has_token, in_directive, header_may_follow;
    const char *unclosed; // "comment" or "raw string", if one runs to the end of the text
    int unclosed_line;
} Lexer;

Lexer lexer_start(Arena *arena, Bytes text);
// False at the end of the text.
bool lexer_next(Token *out, Lexer *lexer);
// The same, passing over directives.
bool lexer_next_in_code(Token *out, Lexer *lexer);
// Where the first comment on one line starts, or NULL.
const char *lexer_find_comment(Arena *arena, const char *line);

// Inline, so that a comparison with a literal costs next to nothing.
static inline bool token_is(const Token *token, const char *text) {
    size_t size = strlen(text);
    return token->text.size == size && (!size || memcmp(token->text.data, text, size) == 0);
}

// `list` holds words with one space between them.
bool token_is_among(const Token *token, const char *list);
bool word_is_among(Bytes word, const char *list);
// 1 for an opening bracket of any kind, -1 for a closing one, else 0.
int token_nesting(const Token *token);
const char *token_text(Arena *arena, const Token *token);
// What stands between the quotes or angle brackets.
Bytes token_inside(const Token *token);

#endif
