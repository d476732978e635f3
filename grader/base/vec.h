// Growable arrays that live in an arena, and the list of strings built on them.
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include "base/buf.h"
#include "base/memory.h"

// Starts as {0}. A zeroed item always follows the last one, so a list of strings is an argv.
#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        size_t count, capacity;                                                                    \
    }

// Appends a zeroed item and gives its address, which holds until the next append.
#define VEC_ADD(arena, vec)                                                                        \
    ((vec)->items =                                                                                \
         vec_reserve((arena), (vec)->items, (vec)->count, &(vec)->capacity, sizeof *(vec)->items), \
     &(vec)->items[(vec)->count++])

// `item` points at each item in turn.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec)->items) *item = (vec)->items;                                           \
         item && item < (vec)->items + (vec)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

void *vec_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

typedef VEC(const char *) Strings;

// Each of these copies the text into the arena.
void strings_add(Arena *arena, Strings *list, const char *text);
void strings_add_each(Arena *arena, Strings *list, ...) __attribute__((sentinel));
void strings_add_all(Arena *arena, Strings *list, const Strings *more);
// Adds the pieces of `text` between any of the `separators`, leaving out empty ones.
void strings_split(Arena *arena, Strings *list, const char *text, const char *separators);

bool strings_contain(const Strings *list, const char *text);
void strings_sort(Strings *list);
void strings_join(Buf *out, const Strings *list, const char *separator);

#endif
