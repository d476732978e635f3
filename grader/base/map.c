#include "base/map.h"

#include <glib.h>

void map_put(Map *map, const char *key, size_t value) {
    if (!map->table)
        map->table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GLib's way to store a number
    g_hash_table_insert(map->table, g_strdup(key), GSIZE_TO_POINTER(value));
}

size_t map_get(const Map *map, const char *key) {
    return map->table && key ? GPOINTER_TO_SIZE(g_hash_table_lookup(map->table, key)) : 0;
}

void map_dispose(Map *map) {
    if (map->table)
        g_hash_table_destroy(map->table);
    map->table = NULL;
}
