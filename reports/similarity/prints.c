#include "similarity/prints.h"

#include <stdlib.h>

enum { SAMPLE = 256 };

static Print print_at(const Symbol *run) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < PRINT_LENGTH; i++) {
        if (i && run[i].opens_unit)
            return NO_PRINT;
        uint64_t recurrence = run[i].distance <= i ? run[i].distance : 0;
        hash = (hash + (recurrence << 32 | run[i].code) + 1) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return (Print)(hash >> 32) | 1;
}

Prints prints_in_order(Arena *arena, const Symbols *symbols) {
    size_t count = symbols->count;
    Prints prints = {arena_alloc(arena, (count + 1) * sizeof(Print)), count, count + 1};
    for (size_t i = 0; i + PRINT_LENGTH <= count; i++)
        prints.items[i] = print_at(&symbols->items[i]);
    return prints;
}

static int compare_prints(const void *left, const void *right) {
    Print one = *(const Print *)left, other = *(const Print *)right;
    return (one > other) - (one < other);
}

void prints_make_set(Prints *prints) {
    Posting *sorted = xresize(NULL, prints->count + 1, sizeof *sorted);
    size_t kept = 0;
    for (size_t i = 0; i < prints->count; i++)
        sorted[i] = posting_of(prints->items[i], i);
    postings_sort(sorted, prints->count);
    for (size_t i = 0; i < prints->count; i++)
        if (posting_print(sorted[i]) != (kept ? prints->items[kept - 1] : NO_PRINT))
            prints->items[kept++] = posting_print(sorted[i]);
    prints->count = kept;
    free(sorted);
}

Prints prints_without(Arena *arena, const Prints *set, const Prints *unwanted) {
    Prints rest = {arena_alloc(arena, (set->count + 1) * sizeof(Print)), 0, set->count + 1};
    size_t at = 0;
    VEC_EACH (print, set) {
        while (at < unwanted->count && unwanted->items[at] < *print)
            at++;
        if (at == unwanted->count || unwanted->items[at] != *print)
            rest.items[rest.count++] = *print;
    }
    return rest;
}

bool prints_hold(const Prints *set, Print print) {
    return set->count && bsearch(&print, set->items, set->count, sizeof print, compare_prints);
}

// Hashes are in no order of meaning, so the lowest of the union are a fair sample of it.
bool prints_nearly_equal(const Prints *left, const Prints *right) {
    size_t i = 0, j = 0, seen = 0, apart = 0;
    for (; seen < SAMPLE && apart <= SAMPLE / 4 && (i < left->count || j < right->count); seen++) {
        uint64_t one = i < left->count ? left->items[i] : UINT64_MAX;
        uint64_t other = j < right->count ? right->items[j] : UINT64_MAX;
        apart += one != other;
        i += one <= other;
        j += other <= one;
    }
    return apart <= seen / 4;
}

static void sort_by_byte(Posting *to, const Posting *from, size_t count, int shift) {
    size_t places[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        places[(uint8_t)(from[i] >> shift) + 1]++;
    for (size_t byte = 1; byte <= UINT8_MAX; byte++)
        places[byte] += places[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[places[(uint8_t)(from[i] >> shift)]++] = from[i];
}

// By radix, because qsort would take a fifth of the whole command's time.
void postings_sort(Posting *postings, size_t count) {
    Posting *spare = xalloc((count + 1) * sizeof *spare);
    for (int shift = 32; shift < 64; shift += 16) {
        sort_by_byte(spare, postings, count, shift);
        sort_by_byte(postings, spare, count, shift + 8);
    }
    free(spare);
}
