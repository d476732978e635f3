#include "base/vec.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void *vec_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (items && count + 2 <= *capacity)
        return items;
    *capacity = 2 * count + 4;
    void *grown = arena_alloc(arena, *capacity * item_size);
    if (items)
        memcpy(grown, items, count * item_size);
    return grown;
}

void strings_add(Arena *arena, Strings *list, const char *text) {
    *VEC_ADD(arena, list) = arena_strdup(arena, text);
}

void strings_add_each(Arena *arena, Strings *list, ...) {
    va_list arguments;
    va_start(arguments, list);
    for (const char *text; (text = va_arg(arguments, const char *));)
        strings_add(arena, list, text);
    va_end(arguments);
}

void strings_add_all(Arena *arena, Strings *list, const Strings *more) {
    for (size_t i = 0; i < more->count; i++)
        strings_add(arena, list, more->items[i]);
}

void strings_split(Arena *arena, Strings *list, const char *text, const char *separators) {
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        *VEC_ADD(arena, list) = arena_copy(arena, text, length);
        text += length;
    }
}

bool strings_contain(const Strings *list, const char *text) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void strings_sort(Strings *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

void strings_join(Buf *out, const Strings *list, const char *separator) {
    for (size_t i = 0; i < list->count; i++)
        buf_format(out, "%s%s", i ? separator : "", list->items[i]);
}
