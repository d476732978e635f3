// The tokens of one file, with the ends of its statements, in any of the languages.
#ifndef SIMILARITY_WORDS_H
#define SIMILARITY_WORDS_H

#include "splice/excerpt.h"

#include <stdint.h>

typedef enum {
    ROLE_MARK,
    ROLE_LITERAL,
    ROLE_TYPE,    // int, double and the like
    ROLE_NOISE,   // const, static and the like, which may come and go
    ROLE_KEYWORD, // and what MPI, OpenMP, CUDA and NCCL name
    ROLE_NAME,
} Role;

// One for each spelling in a hand-in.
typedef struct Spelling {
    Bytes text;
    uint32_t hash;
    Role role;
    bool is_own;     // defined here, or more than called: its author could rename it
    bool is_live;    // some statement ties it to anything else
    size_t last_use; // 1 + the index of its last symbol
    struct Spelling *next;
} Spelling;

enum { VOCABULARY_CHAINS = 4096 };

// Starts as {0}.
typedef struct {
    Spelling *chains[VOCABULARY_CHAINS];
} Vocabulary;

typedef struct {
    Spelling *spelling;
    uint32_t start, end;
    bool ends_statement;
} Word;
typedef VEC(Word) Words;

// All literals have one spelling.
Words words_read(Arena *arena, Vocabulary *vocabulary, const Excerpt *file);
bool word_is(const Word *word, const char *text);

#endif
