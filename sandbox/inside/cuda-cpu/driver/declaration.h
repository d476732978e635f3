// Just enough parsing to tell what a CUDA qualifier is attached to.
#ifndef CUDA_CPU_DECLARATION_H
#define CUDA_CPU_DECLARATION_H

#include "tokens.h"

typedef struct {
    size_t name, end; // the index of its name, and of the "," or ";" after it
    bool initialized;
} Declarator;

// All members that are size_t are indexes of tokens.
typedef struct {
    size_t first;      // with any `template <...>`
    size_t specifiers; // where the specifiers end: at the first name, or a lambda's parameters
    bool is_function;
    size_t body;               // a function's "{", or 0 if it has none
    size_t last;               // the body's "}", or the ";"
    VEC(Declarator) variables; // empty for a function
} Declaration;

// The declaration or lambda that holds the specifier at `index`.
Declaration declaration_around(const Tokens *tokens, size_t index);
// Where `word` is among its specifiers, or SIZE_MAX.
size_t declaration_find(const Tokens *tokens, const Declaration *declaration, const char *word);
bool declaration_has(const Tokens *tokens, const Declaration *declaration, const char *word);

#endif
