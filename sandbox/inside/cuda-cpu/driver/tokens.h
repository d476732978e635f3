// Preprocessed C++ as tokens that can be edited without moving any line.
#ifndef CUDA_CPU_TOKENS_H
#define CUDA_CPU_TOKENS_H

#include "base/lexer.h"
#include "base/vec.h"

// A mark is one character, except for "::", "->", "<<<" and ">>>".
typedef struct {
    TokenKind kind;
    Bytes text;
    Bytes file; // as the line marker spells it
    unsigned line;
    bool in_system_header;
    const char *before, *instead, *after; // edits, which hold no line end
} PlacedToken;

typedef struct {
    Arena *arena;
    Bytes text;
    VEC(PlacedToken) list;
    Strings included, system_included; // the files that were entered
} Tokens;

// The tokens point into `text`. Directives (line markers, pragmas) are not tokens.
Tokens tokens_read(Arena *arena, Bytes text);
// The text again, with the edits.
void tokens_write(Buf *out, const Tokens *tokens);

// An index outside the list, as 0 - 1 is, gives an empty token.
const PlacedToken *token_at(const Tokens *tokens, size_t index);
bool token_at_is(const Tokens *tokens, size_t index, const char *text);
bool token_is_word(const Tokens *tokens, size_t index);
// `choices` is a list with a space before and after each entry.
bool token_among(const Tokens *tokens, size_t index, const char *choices);
// 1 for an opening bracket, -1 for a closing one, else 0.
int token_at_nesting(const Tokens *tokens, size_t index);
const char *token_at_text(const Tokens *tokens, size_t index);
// The tokens from `first` up to `end`, as written, on one line.
const char *tokens_joined(const Tokens *tokens, size_t first, size_t end);

// The partner of the bracket at `index`, one of ( [ {; the count of tokens if it has none.
size_t tokens_closer(const Tokens *tokens, size_t index);
// The partner of the ), ] or template's > at `index`; SIZE_MAX if it has none.
size_t tokens_opener(const Tokens *tokens, size_t index);

// Edits of an index outside the list do nothing. Insertions at one place keep their order.
void token_replace(Tokens *tokens, size_t index, const char *text);
void tokens_erase(Tokens *tokens, size_t first, size_t end);
void token_prepend(Tokens *tokens, size_t index, const char *text);
void token_append(Tokens *tokens, size_t index, const char *text);

#endif
