// Source text as it is compared: what remains when layout and comments are set aside.
#ifndef SPLICE_PIECES_H
#define SPLICE_PIECES_H

#include "base/lexer.h"
#include "base/vec.h"

#include <stdint.h>

// A token, a whole directive, or string literals that follow each other.
typedef struct {
    Token token;
    uint64_t hash;    // equal for equal pieces
    bool conditional; // under any #if
    bool counts;      // towards the balance of brackets
} Piece;

typedef struct {
    const Piece *items;
    size_t count;
    bool balance_is_unsure; // a macro or a conditional branch leaves a bracket open or closes one
} Pieces;

Pieces pieces_of(Arena *arena, Bytes text);
Pieces pieces_slice(Pieces pieces, size_t start, size_t end);
// Brackets opened less brackets closed; the same for conditionals.
int pieces_balance(Pieces pieces);
int pieces_open_conditionals(Pieces pieces);
// Of those that are not directives.
size_t pieces_code_count(Pieces pieces);

// How many pieces of `original` begin `copy`, or end it. Formatters sort #include lines, so their
// order among themselves does not count.
size_t pieces_shared_start(Pieces original, Pieces copy);
size_t pieces_shared_end(Pieces original, Pieces copy);
// The share, from 0 to 1, of the short runs in `original` that occur anywhere in `copy`.
double pieces_resemblance(Pieces original, Pieces copy);

uint64_t hash_more(uint64_t hash, Bytes bytes);

#endif
