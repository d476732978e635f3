// A preprocessed translation unit, reduced to the tokens that people wrote for this program.
#ifndef SPLICE_UNIT_H
#define SPLICE_UNIT_H

#include "base/lexer.h"
#include "splice/splice.h"

enum { TOKEN_LIMIT = 400000, NAME_LIMIT = 2000 };

typedef struct {
    Token token;       // with the line that the markers give it
    const char *file;  // one of the student's names, or NULL for the task's text
    bool is_expansion; // came from a system header's macro
    size_t partner;    // a bracket's other half, or the token count
    size_t enclosure;  // the innermost bracket that is open around it, or the token count
} UnitToken;

typedef struct {
    VEC(UnitToken) tokens;
    Strings functions; // the words that fit a pattern and are declared or called as functions
    bool lacks_tokens, lacks_functions; // for those limits
} Unit;

Unit unit_read(Arena *arena, Bytes preprocessed, const Strings *patterns, const Spliced *tree);
// An empty token outside the unit, so that neighbours need no bounds checks.
const Token *unit_token(const Unit *unit, size_t index);
bool unit_has(const Unit *unit, size_t index, const char *list);

// The last part of a name in a rule, which may end in *.
typedef struct {
    Bytes name;
    bool is_start;
} NamePattern;

NamePattern name_pattern_of(const char *pattern);
// PMPI_X is MPI_X and __builtin_X is X.
bool name_fits(Bytes word, NamePattern pattern);
bool list_holds(const Strings *list, Bytes word);

#endif
