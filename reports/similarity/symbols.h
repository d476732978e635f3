// A hand-in as it is compared: what remains of it when all that is easy to change is set aside.
#ifndef SIMILARITY_SYMBOLS_H
#define SIMILARITY_SYMBOLS_H

#include "splice/own_text.h"

#include <stdint.h>

typedef struct {
    uint32_t code;     // 0 for a name that its author could change
    uint32_t distance; // back to the last use of such a name; 0 for the first
    uint32_t file, start, end;
    bool opens_unit; // the first of a file or of a function
} Symbol;
typedef VEC(Symbol) Symbols;

// A statement is idle if it calls nothing and its variable meets no other: `int unused = 3;`.
typedef enum { IDLE_DROPPED, IDLE_KEPT } Idle;

Symbols symbols_read(Arena *arena, const Excerpts *files, Idle idle);

#endif
