#include "similarity/rarity.h"

#include <math.h>
#include <string.h>

// Fewer voters than this may all be one ring, however small the class.
enum { FEWEST_FOR_COMMON = 8 };
enum { WEIGHT_UNIT = 64, SLICES = 256, CHAINS = 1 << 16 };

typedef struct {
    Arena *arena;
    const Corpus *corpus;
    Rarity rarity;
    // Near copies have one vote between them, so that a ring cannot make its code common.
    size_t *voter; // by work: 1 + the index of the first of its near copies; 0 for no vote
    size_t voters;
    Print *last_vote; // by voter
    size_t *cursors;  // by work: its first print that is not counted yet
    uint32_t *holders;
    PrintBundle **chains; // the bundles, by a hash of their holders
} PrintCounter;

static void find_voters(PrintCounter *count) {
    const OwnWork *works = count->corpus->works.items;
    for (size_t i = 0; i < count->corpus->works.count; i++) {
        if (work_is_outsider(&works[i]) || !works[i].prints.count)
            continue;
        size_t first = 0;
        while (first < i && !(count->voter[first] == first + 1 &&
                              prints_nearly_equal(&works[first].prints, &works[i].prints)))
            first++;
        count->voter[i] = first + 1;
        count->voters += first == i;
    }
}

static size_t count_votes(PrintCounter *count, Print print, size_t holders) {
    size_t votes = 0;
    for (size_t i = 0; i < holders; i++) {
        size_t voter = count->voter[count->holders[i]];
        votes += voter && count->last_vote[voter] != print;
        count->last_vote[voter] = print;
    }
    return votes;
}

// What two hold is as rare as anything shared can be.
static uint32_t weight_of(size_t votes, size_t voters) {
    return (uint32_t)(WEIGHT_UNIT * log2(1 + fmax((double)voters, 2) / fmax((double)votes, 2)));
}

static PrintBundle *bundle_of(PrintCounter *count, size_t holders) {
    size_t size = holders * sizeof *count->holders;
    uint64_t hash = 0;
    for (size_t i = 0; i < holders; i++)
        hash = (hash + count->holders[i] + 1) * 0x9E3779B97F4A7C15U;
    PrintBundle **chain = &count->chains[(hash >> 40) % CHAINS];
    for (PrintBundle *bundle = *chain; bundle; bundle = bundle->next)
        if (bundle->count == holders && memcmp(bundle->holders, count->holders, size) == 0)
            return bundle;
    PrintBundle fresh = {arena_copy(count->arena, count->holders, size), (uint32_t)holders,
                         .next = *chain};
    *chain = arena_copy(count->arena, &fresh, sizeof fresh);
    return *VEC_ADD(count->arena, &count->rarity.bundles) = *chain;
}

static void add_print(Amount *amount, uint32_t weight) {
    amount->prints++;
    amount->weight += weight;
}

static void count_print(PrintCounter *count, Print print, size_t holders) {
    size_t votes = count_votes(count, print, holders);
    if (votes >= FEWEST_FOR_COMMON && 2 * votes > count->voters) {
        *VEC_ADD(count->arena, &count->rarity.common) = print;
        return;
    }
    uint32_t weight = weight_of(votes, count->voters);
    for (size_t i = 0; i < holders; i++)
        add_print(&count->rarity.totals[count->holders[i]], weight);
    if (holders > 1)
        add_print(&bundle_of(count, holders)->amount, weight);
}

// A slice at a time, so that the prints of the whole class are never held twice.
static void count_slice(PrintCounter *count, Print last) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC(Posting) postings = {0};
    for (size_t i = 0; i < count->corpus->works.count; i++) {
        const Prints *prints = &count->corpus->works.items[i].prints;
        for (size_t *at = &count->cursors[i]; *at < prints->count && prints->items[*at] <= last;)
            *VEC_ADD(&arena, &postings) = posting_of(prints->items[(*at)++], i);
    }
    postings_sort(postings.items, postings.count);
    for (size_t at = 0; at < postings.count;) {
        Print print = posting_print(postings.items[at]);
        size_t holders = 0;
        while (at < postings.count && posting_print(postings.items[at]) == print)
            count->holders[holders++] = posting_number(postings.items[at++]);
        count_print(count, print, holders);
    }
}

Rarity rarity_count(Arena *arena, const Corpus *corpus) {
    SCOPED(arena_dispose) Arena scratch = {0};
    size_t room = corpus->works.count + 1;
    PrintCounter count = {.arena = arena,

                          .corpus = corpus,
                          .rarity.totals = arena_alloc(arena, room * sizeof(Amount)),
                          .voter = arena_alloc(&scratch, room * sizeof(size_t)),
                          .last_vote = arena_alloc(&scratch, room * sizeof(Print)),
                          .cursors = arena_alloc(&scratch, room * sizeof(size_t)),
                          .holders = arena_alloc(&scratch, room * sizeof(uint32_t)),
                          .chains = arena_alloc(&scratch, CHAINS * sizeof(PrintBundle *))};
    find_voters(&count);
    for (uint64_t slice = 1; slice <= SLICES; slice++)
        count_slice(&count, (Print)((slice << 32) / SLICES - 1));
    return count.rarity;
}
