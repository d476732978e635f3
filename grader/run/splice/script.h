// Python and Java as tokens and statements, as far as splicing and rules need them. Line ends must
// be LF.
#ifndef SPLICE_SCRIPT_H
#define SPLICE_SCRIPT_H

#include "base/lexer.h"
#include "base/vec.h"

#include <stdint.h>

typedef enum { DIALECT_NONE, DIALECT_PYTHON, DIALECT_JAVA } Dialect;

// In Python a logical line; in Java what ends in ";", "{" or "}".
typedef struct {
    size_t first, count; // of its tokens
    size_t start, end;
    int line;
    Bytes indent;  // the blanks that its first line begins with
    uint64_t hash; // the same whatever the layout, comments, quotes and parameters' types
    int braces;    // opened less closed, in Java
    bool is_import, is_package;
    bool is_landmark; // a definition or the like, which two authors do not write alike by chance
} Statement;
typedef VEC(Statement) Statements;

typedef struct {
    VEC(Token) tokens;
    Statements statements;
    const char *unclosed; // "string", "comment" or "bracket", if one runs to the end of the text
    int unclosed_line;
} Script;

Dialect dialect_of(const char *path);
// The script points into `text`.
Script script_read(Arena *arena, Bytes text, Dialect dialect);
// An empty token outside the script, so that neighbours need no bounds checks.
const Token *script_token(const Script *script, size_t index);
bool statement_ends_with(const Script *script, const Statement *statement, const char *mark);
bool statement_is_string(const Script *script, const Statement *statement);
// A string that begins the text or a block.
bool statement_is_docstring(const Script *script, const Statement *statement);

#endif
