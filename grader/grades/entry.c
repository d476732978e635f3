#include "grades/entry.h"

#define KEY "entries"
#define ENTRY_LAYOUT "[IIiIfbbI]"

void entries_put(json_t *result, const Entries *entries) {
    json_t *all = json_object();
    json_put_integer(all, "chosen", (int64_t)entries->chosen);
    json_put_integer(all, "closes", entries->closes);
    json_put_integer(all, "choices", entries->choices);
    VEC_EACH (entry, &entries->entries) {
        const Dating *dating = &entry->dating;
        json_array_append_new(json_put_array(all, "list"),
                              json_pack(ENTRY_LAYOUT, (json_int_t)dating->earliest,
                                        (json_int_t)dating->latest, (int)dating->by,
                                        (json_int_t)dating->committed, entry->points, entry->open,
                                        entry->absent, (json_int_t)entry->fix));
    }
    json_object_set_new(result, KEY, all);
}

static bool read_entry(Entry *out, json_t *stored) {
    json_int_t earliest, latest, committed, fix;
    int by, open, absent;
    double points;
    if (json_unpack(stored, ENTRY_LAYOUT, &earliest, &latest, &by, &committed, &points, &open,
                    &absent, &fix) != 0 ||
        by < 0 || by > DATED_BY_STAFF)
        return false;
    *out = (Entry){{earliest, latest, (DatedBy)by, committed}, points, open, absent, fix};
    return true;
}

bool entries_take(Entries *out, Arena *arena, json_t *result) {
    const json_t *all = json_object_get(result, KEY);
    *out = (Entries){.chosen = (size_t)json_get_integer(all, "chosen"),
                     .closes = json_get_integer(all, "closes"),
                     .choices = json_get_integer(all, "choices")};
    size_t index;
    json_t *stored;
    bool whole = true;
    json_array_foreach (json_object_get(all, "list"), index, stored)
        whole = read_entry(VEC_ADD(arena, &out->entries), stored) && whole;
    json_object_del(result, KEY);
    return whole && out->chosen < out->entries.count;
}
