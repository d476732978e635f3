// Allocation that cannot fail, scoped clean-up, and arenas.
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// `SCOPED(buf_dispose) Buf text = {0};` calls buf_dispose(&text) when the scope ends.
#define SCOPED(dispose) __attribute__((cleanup(dispose)))

// These abort when memory runs out. New memory from xalloc is zeroed.
void *xalloc(size_t size) __attribute__((returns_nonnull));
void *xresize(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

void string_dispose(char **text);
// Closes the descriptor unless it is negative, and sets it to -1.
void fd_dispose(int *fd);

// Owns many allocations that end together. Starts as {0}.
typedef struct {
    struct ArenaBlock *blocks;
    char *free; // the unused end of the block that small allocations come from
    size_t room, block_size;
} Arena;

void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
// Has `release(object)` called when the arena ends.
void arena_adopt(Arena *arena, void *object, void (*release)(void *object));
// The copy is followed by a NUL.
void *arena_copy(Arena *arena, const void *data, size_t size) __attribute__((returns_nonnull));
char *arena_strdup(Arena *arena, const char *text) __attribute__((returns_nonnull));
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3)
    __attribute__((returns_nonnull));
// All that `other` owns now ends with `arena`.
void arena_take_over(Arena *arena, Arena *other);
void arena_dispose(Arena *arena);

#endif
