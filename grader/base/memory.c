#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Small allocations share blocks, which double from the first size to the last. So they lie on few
// pages, and a worker pays for each that it writes to. AddressSanitizer must see them apart.
enum { FIRST_BLOCK = 480, LAST_BLOCK = 16 * FIRST_BLOCK };
#ifdef PARGRADE_SANITIZED
enum { SHARES_BLOCKS = false };
#else
enum { SHARES_BLOCKS = true };
#endif

struct ArenaBlock {
    struct ArenaBlock *next;
    void (*release)(void *object); // if set, `data` holds the object's address
    max_align_t data[];
};

static void *or_abort(void *memory) {
    if (!memory) {
        fputs("pargrade: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *xalloc(size_t size) {
    return or_abort(calloc(1, size ? size : 1));
}

void *xresize(void *memory, size_t count, size_t size) {
    return or_abort(reallocarray(memory, count ? count : 1, size));
}

char *xstrdup(const char *text) {
    return or_abort(strdup(text));
}

PRINTF_LIKE(1, 0) static char *format_list(const char *format, va_list arguments) {
    char *text = NULL;
    return or_abort(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xformat(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

void string_dispose(char **text) {
    free(*text);
    *text = NULL;
}

void fd_dispose(int *fd) {
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

static void *add_block(Arena *arena, struct ArenaBlock *block) {
    *block = (struct ArenaBlock){.next = arena->blocks};
    arena->blocks = block;
    return block->data;
}

void *arena_alloc(Arena *arena, size_t size) {
    const size_t header = sizeof(struct ArenaBlock), step = _Alignof(max_align_t);
    if (!SHARES_BLOCKS || size >= FIRST_BLOCK)
        return add_block(arena, xalloc(header + size));
    size = size ? (size + step - 1) / step * step : step;
    if (size > arena->room) {
        if (arena->block_size < LAST_BLOCK)
            arena->block_size = arena->block_size ? 2 * arena->block_size : FIRST_BLOCK;
        arena->room = arena->block_size;
        arena->free = add_block(arena, xresize(NULL, 1, header + arena->room));
    }
    arena->free += size;
    arena->room -= size;
    return memset(arena->free - size, 0, size);
}

void arena_adopt(Arena *arena, void *object, void (*release)(void *object)) {
    *(void **)add_block(arena, xalloc(sizeof(struct ArenaBlock) + sizeof object)) = object;
    arena->blocks->release = release;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size + 1);
    if (size)
        memcpy(copy, data, size);
    return copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_copy(arena, text, strlen(text));
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_list(format, arguments);
    va_end(arguments);
    char *copy = arena_strdup(arena, text);
    free(text);
    return copy;
}

void arena_take_over(Arena *arena, Arena *other) {
    while (other->blocks) {
        struct ArenaBlock *block = other->blocks;
        other->blocks = block->next;
        block->next = arena->blocks;
        arena->blocks = block;
    }
    *other = (Arena){0};
}

void arena_dispose(Arena *arena) {
    while (arena->blocks) {
        struct ArenaBlock *next = arena->blocks->next;
        void **object = (void *)arena->blocks->data;
        if (arena->blocks->release)
            arena->blocks->release(*object);
        free(arena->blocks);
        arena->blocks = next;
    }
    *arena = (Arena){0};
}
