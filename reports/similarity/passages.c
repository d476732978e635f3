#include "similarity/passages.h"

#include <stdlib.h>

// Places that are tried for one print, in code that repeats itself.
enum { MOST_CANDIDATES = 32, MOST_PASSAGES = 500 };

typedef struct {
    Symbols symbols;
    Prints prints;
    bool *taken; // by symbol
} Side;

// Of symbols.
typedef struct {
    size_t starts[2], length;
} Overlap;

typedef struct {
    Side sides[2];
    bool *counts;   // by print of the first side: it is neither given nor common
    Posting *index; // of the second side
} Search;

static size_t first_posting(const Search *search, Print print) {
    size_t low = 0, high = search->sides[1].prints.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (posting_print(search->index[middle]) < print)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// It ends with its last print that counts, and every symbol in it is under such a print.
static size_t run_length(const Search *search, size_t first, size_t second) {
    const Side *one = &search->sides[0], *other = &search->sides[1];
    size_t length = 0;
    for (size_t i = 0; i <= length && one->prints.items[first + i] != NO_PRINT; i++) {
        size_t last = i + PRINT_LENGTH - 1;
        if (one->prints.items[first + i] != other->prints.items[second + i] ||
            one->taken[first + i] || one->taken[first + last] || other->taken[second + i] ||
            other->taken[second + last])
            break;
        length = search->counts[first + i] ? last + 1 : length;
    }
    return length;
}

static Overlap longest_run(const Search *search, size_t first) {
    Print print = search->sides[0].prints.items[first];
    Overlap best = {0};
    size_t from = first_posting(search, print), count = search->sides[1].prints.count;
    for (size_t at = from; at < count && at < from + MOST_CANDIDATES; at++) {
        if (posting_print(search->index[at]) != print)
            break;
        size_t second = posting_number(search->index[at]);
        size_t length = run_length(search, first, second);
        if (length > best.length)
            best = (Overlap){{first, second}, length};
    }
    return best;
}

static Position position_at(Arena *arena, const Excerpt *file, size_t offset) {
    return excerpt_position(arena, file, 1 + count_line_ends(bytes_slice(file->text, 0, offset)));
}

static void take(Alignment *out, Arena *arena, Search *search, const Overlap *run) {
    Passage *passage = VEC_ADD(arena, &out->passages);
    passage->tokens = run->length;
    for (int side = 0; side < 2; side++) {
        const Symbol *first = &search->sides[side].symbols.items[run->starts[side]];
        const Excerpt *file = &out->files[side].items[first->file];
        size_t end = first[run->length - 1].end;
        passage->sides[side] =
            (TextSpan){file, first->start, end, position_at(arena, file, first->start),
                       position_at(arena, file, end - 1)};
        for (size_t i = 0; i < run->length; i++)
            search->sides[side].taken[run->starts[side] + i] = true;
    }
}

// Long runs are taken first, so that an idiom does not claim a piece of one.
static void take_runs(Alignment *out, Arena *arena, Search *search) {
    const Side *side = &search->sides[0];
    for (size_t least = (size_t)PRINT_LENGTH * 8; least >= PRINT_LENGTH; least /= 2)
        for (size_t i = 0; i < side->prints.count && out->passages.count < MOST_PASSAGES; i++) {
            Overlap run =
                search->counts[i] && !side->taken[i] ? longest_run(search, i) : (Overlap){0};
            if (run.length >= least)
                take(out, arena, search, &run);
        }
}

int span_compare(const TextSpan *one, const TextSpan *other) {
    if (one->file != other->file)
        return one->file < other->file ? -1 : 1;
    return (one->start > other->start) - (one->start < other->start);
}

static int compare_passages(const void *left, const void *right) {
    return span_compare(((const Passage *)left)->sides, ((const Passage *)right)->sides);
}

static void prepare(Search *search, Arena *arena, const Ranking *ranking) {
    const Prints *first = &search->sides[0].prints, *second = &search->sides[1].prints;
    search->counts = arena_alloc(arena, first->count + 1);
    for (size_t i = 0; i < first->count; i++)
        search->counts[i] = first->items[i] != NO_PRINT &&
                            !prints_hold(&ranking->corpus->given, first->items[i]) &&
                            !prints_hold(&ranking->common, first->items[i]);
    search->index = arena_alloc(arena, (second->count + 1) * sizeof(Posting));
    for (size_t i = 0; i < second->count; i++)
        search->index[i] = posting_of(second->items[i], i);
    postings_sort(search->index, second->count);
}

bool alignment_find(Alignment *out, Arena *arena, const Ranking *ranking, const Pair *pair,
                    Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Search search = {0};
    *out = (Alignment){0};
    for (int i = 0; i < 2; i++) {
        Side *side = &search.sides[i];
        if (!work_read(&out->files[i], arena, ranking->corpus, pair->works[i], error))
            return false;
        side->symbols = symbols_read(&scratch, &out->files[i], IDLE_DROPPED);
        side->prints = prints_in_order(&scratch, &side->symbols);
        side->taken = arena_alloc(&scratch, side->symbols.count + 1);
    }
    prepare(&search, &scratch, ranking);
    take_runs(out, arena, &search);
    if (out->passages.count)
        qsort(out->passages.items, out->passages.count, sizeof(Passage), compare_passages);
    return true;
}
