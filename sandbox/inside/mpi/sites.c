// A call site is a function with the stack that called it. Walking a stack takes longer than
// sending a message, so recent walks are kept and only checked.
#include "mpi/state.h"

#include <string.h>

enum {
    CACHE_SETS = 64,
    CACHE_WAYS = 8,
    // Recursion makes stacks without end. Past this many, only their innermost frames count.
    WHOLE_SITES = RECORD_SITES / 2,
    SHORT_FRAMES = 3,
    // When even those fill the table, this one is overwritten.
    SPARE_SITE = RECORD_SITES - 1,
};

typedef struct {
    const Function *function;
    const void *base;
    const ThreadState *thread;
    uint16_t site;
    Trail trail;
} CachedSite;

typedef struct {
    unsigned next;
    CachedSite ways[CACHE_WAYS];
} CacheSet;

static CacheSet cache[CACHE_SETS];
static uint16_t buckets[2 * RECORD_SITES];
static const TableIndex site_index = {buckets, RECORD_SITES, sizeof(RecordSite),
                                      offsetof(RecordSite, count)};

static uint16_t find_site(RecordSite *key) {
    uint32_t *count = &record->header.site_count;
    int site = table_find(&site_index, record->sites, count, key, WHOLE_SITES);
    if (site >= 0)
        return (uint16_t)site;
    record->header.gaps |= GAP_SITES;
    while (key->frames.count > SHORT_FRAMES)
        key->frames.addresses[--key->frames.count] = 0;
    site = table_find(&site_index, record->sites, count, key, SPARE_SITE);
    if (site >= 0)
        return (uint16_t)site;
    record->sites[SPARE_SITE] = *key;
    *count = RECORD_SITES;
    return SPARE_SITE;
}

static uint16_t walk_to_site(CachedSite *cached, const Function *function, const void *base) {
    char *name = record->names[function->id].text;
    if (!name[0])
        memcpy(name, function->name + 1, strnlen(function->name + 1, RECORD_NAME_SIZE - 1));
    RecordSite key = {.function = function->id};
    frames_collect_with_trail(&key.frames, &cached->trail, base);
    cached->site = find_site(&key);
    cached->function = cached->site == SPARE_SITE ? NULL : function;
    cached->base = base;
    cached->thread = &this_thread;
    return cached->site;
}

static uint16_t site_of(const Function *function, const void *caller, const void *base) {
    CacheSet *set = &cache[hash_mix((uintptr_t)caller, (uintptr_t)base) % CACHE_SETS];
    for (const CachedSite *cached = set->ways; cached < set->ways + CACHE_WAYS; cached++)
        if (cached->function == function && cached->base == base &&
            cached->thread == &this_thread && trail_holds(&cached->trail))
            return cached->site;
    return walk_to_site(&set->ways[set->next++ % CACHE_WAYS], function, base);
}

uint16_t site_of_frames(uint16_t other, const Frames *frames) {
    return find_site(&(RecordSite){.function = record->sites[other].function, .frames = *frames});
}

uint16_t site_count_call(const Function *function, const void *caller, const void *base) {
    uint16_t site = site_of(function, caller, base);
    record->sites[site].count++;
    return site;
}
