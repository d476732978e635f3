// Numbers by text, and sets of texts, in a GLib hash table.
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>

// Starts as {0}.
typedef struct {
    void *table;
} Map;

// Copies the key.
void map_put(Map *map, const char *key, size_t value);
// 0 for a key that is absent or NULL.
size_t map_get(const Map *map, const char *key);
void map_dispose(Map *map);

#endif
