// Reads source text as tokens of code and whole directives, and follows its conditionals.
#ifndef SPLICE_READER_H
#define SPLICE_READER_H

#include "base/lexer.h"
#include "base/vec.h"

typedef struct {
    Lexer lexer;
    VEC(Token) words; // of the directive just read, from its name on; of a long one, the start and
                      // the headers
    int depth;        // of conditionals; below 0 after an #endif that closes another file's #if
    int dead_depth, alternative_depth;
    bool dead;        // under #if 0
    bool alternative; // in a branch after the first that may be live
} Reader;

Reader reader_start(Arena *arena, Bytes text);
// A directive comes as one token that spans all of it, with its name as the text.
bool reader_next(Token *out, Reader *reader);
// An empty token beyond the last word.
const Token *reader_word(const Reader *reader, size_t index);
// Brackets balance when only one branch of each conditional is counted.
bool reader_in_first_branch(const Reader *reader);
// 1 for a directive that opens a conditional, -1 for #endif, else 0.
int directive_nesting(const Token *token);
bool directive_is_alternative(const Token *token);

#endif
