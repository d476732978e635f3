// Which of a program's values come from a clock, or from the way it was started. Names are followed
// through one function at a time. What cannot be followed counts as computed.
#ifndef AUTHOR_ORIGINS_H
#define AUTHOR_ORIGINS_H

#include "base/lexer.h"
#include "base/map.h"

typedef enum {
    ORIGIN_COMPUTED,
    ORIGIN_SETTING, // an argument, a rank, or a number of ranks or threads
    ORIGIN_THREAD,  // a thread's number
    ORIGIN_CLOCK,
} Origin;

typedef struct {
    const Token *first, *end;
} TokenSpan;

// Starts as {0}.
typedef struct {
    Arena arena;
    Map variables;
    Map functions, macros; // the program's own that give a time
    const char *function;  // the one that is being read
} Origins;

// Takes in the next directive, or the next statement with the ; { or } that ends it.
void origins_follow(Origins *origins, TokenSpan statement);
Origin origin_of(Origins *origins, TokenSpan expression);
void origins_dispose(Origins *origins);

// Up to the first of the `separators` outside brackets, or a bracket that it did not open.
TokenSpan expression_at(const Token *first, const Token *end, const char *separators);

#endif
