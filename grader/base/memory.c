#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

void *arena_alloc(Arena *arena, size_t size) {
    struct ArenaBlock *block = xalloc(sizeof *block + size);
    block->next = arena->blocks;
    arena->blocks = block;
    return block->data;
}

void arena_adopt(Arena *arena, void *object, void (*release)(void *object)) {
    *(void **)arena_alloc(arena, sizeof object) = object;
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
}
