#include "similarity/ranking.h"

#include "similarity/rarity.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_OWN_PRINTS = 40, FEWEST_SHARED_PRINTS = 10, MOST_PARTNERS = 5, SMALLEST_GROUP = 3 };

// Only a work's best pairs are kept, so memory does not grow with the square of the class.
typedef struct {
    Pair best[MOST_PARTNERS];
    size_t count;
    size_t parent; // towards the root of its group
    size_t size;   // at a root
    size_t group;  // at a root
} ScoredWork;

// The indices of the bundles that a work is in.
typedef VEC(uint32_t) BundleIndices;

typedef struct {
    Arena *arena;
    const OwnWork *works;
    size_t count;
    Rarity rarity;
    ScoredWork *scored;
    Amount full_size; // that three quarters of the works do not exceed
    size_t histogram[101], pairs;
} Scoring;

static int compare_pairs(const void *left, const void *right) {
    const Pair *one = left, *other = right;
    if (one->percent != other->percent)
        return other->percent - one->percent;
    if (one->prints != other->prints)
        return one->prints < other->prints ? 1 : -1;
    int side = one->works[0] == other->works[0];
    return (one->works[side] > other->works[side]) - (one->works[side] < other->works[side]);
}

static void keep_if_among_best(ScoredWork *work, const Pair *pair) {
    size_t place = work->count;
    while (place && compare_pairs(pair, &work->best[place - 1]) < 0)
        place--;
    if (place == MOST_PARTNERS)
        return;
    work->count += work->count < MOST_PARTNERS;
    memmove(&work->best[place + 1], &work->best[place], (work->count - place - 1) * sizeof *pair);
    work->best[place] = *pair;
}

static ScoredWork *root_of(const Scoring *scoring, const OwnWork *work) {
    ScoredWork *all = scoring->scored;
    size_t at = (size_t)(work - scoring->works);
    while (all[at].parent != at)
        at = all[at].parent = all[all[at].parent].parent;
    return &all[at];
}

static void link_pair(const Scoring *scoring, const Pair *pair) {
    ScoredWork *one = root_of(scoring, pair->works[0]), *other = root_of(scoring, pair->works[1]);
    if (one == other)
        return;
    other->parent = one->parent;
    one->size += other->size;
}

static int percent_of(Amount part, Amount whole) {
    return part.weight < whole.weight ? (int)(100 * (uint64_t)part.weight / whole.weight) : 100;
}

static int greater(int one, int other) {
    return one > other ? one : other;
}

static void score(Scoring *scoring, size_t first, size_t second, Amount shared) {
    const OwnWork *one = &scoring->works[first], *other = &scoring->works[second];
    if (other->state != WORK_COMPARED ||
        (one->team && other->team && string_equal(one->team, other->team)))
        return;
    Pair pair = {{one, other},
                 {percent_of(shared, scoring->rarity.totals[first]),
                  percent_of(shared, scoring->rarity.totals[second])},
                 .prints = shared.prints};
    pair.percent = greater(greater(pair.percents[0], pair.percents[1]),
                           percent_of(shared, scoring->full_size));
    scoring->histogram[pair.percent]++;
    scoring->pairs++;
    if (shared.prints < FEWEST_SHARED_PRINTS)
        return;
    keep_if_among_best(&scoring->scored[first], &pair);
    keep_if_among_best(&scoring->scored[second], &pair);
    if (pair.percent >= GROUP_PERCENT)
        link_pair(scoring, &pair);
}

// Rows come in order, so each bundle loses its holders up to this one for good.
static void score_row(Scoring *scoring, size_t first, const BundleIndices *bundles_held,
                      Amount *shared) {
    memset(shared, 0, scoring->count * sizeof *shared);
    VEC_EACH (index, bundles_held) {
        PrintBundle *bundle = scoring->rarity.bundles.items[*index];
        for (; bundle->count && bundle->holders[0] <= first; bundle->count--)
            bundle->holders++;
        Amount amount = bundle->amount;
        for (const uint32_t *at = bundle->holders, *end = at + bundle->count; at < end; at++) {
            Amount *sum = &shared[*at];
            *sum = (Amount){sum->prints + amount.prints, sum->weight + amount.weight};
        }
    }
    for (size_t second = first + 1; second < scoring->count; second++)
        score(scoring, first, second, shared[second]);
}

static const BundleIndices *bundles_by_work(const Scoring *scoring) {
    BundleIndices *bundles_held =
        arena_alloc(scoring->arena, (scoring->count + 1) * sizeof *bundles_held);
    PrintBundle *const *bundles = scoring->rarity.bundles.items;
    for (uint32_t i = 0; i < scoring->rarity.bundles.count; i++)
        for (size_t j = 0; j < bundles[i]->count; j++)
            *VEC_ADD(scoring->arena, &bundles_held[bundles[i]->holders[j]]) = i;
    return bundles_held;
}

static int compare_amounts(const void *left, const void *right) {
    uint32_t one = ((const Amount *)left)->weight, other = ((const Amount *)right)->weight;
    return (one > other) - (one < other);
}

static Amount upper_quartile(const Scoring *scoring) {
    Amount *totals = arena_alloc(scoring->arena, (scoring->count + 1) * sizeof *totals);
    size_t count = 0;
    for (size_t i = 0; i < scoring->count; i++)
        if (scoring->works[i].state == WORK_COMPARED)
            totals[count++] = scoring->rarity.totals[i];
    qsort(totals, count, sizeof *totals, compare_amounts);
    return totals[count * 3 / 4];
}

static void score_all(Scoring *scoring) {
    scoring->full_size = upper_quartile(scoring);
    const BundleIndices *bundles_held = bundles_by_work(scoring);
    Amount *shared = arena_alloc(scoring->arena, (scoring->count + 1) * sizeof *shared);
    // The class comes first, so no pair is of two outsiders.
    for (size_t i = 0; i < scoring->count && !work_is_outsider(&scoring->works[i]); i++)
        if (scoring->works[i].state == WORK_COMPARED)
            score_row(scoring, i, &bundles_held[i], shared);
}

static int median_percent(const Scoring *scoring) {
    int percent = 0;
    for (size_t seen = scoring->histogram[0]; 2 * seen < scoring->pairs;)
        seen += scoring->histogram[++percent];
    return percent;
}

static void list_groups(Ranking *ranking, Arena *arena, const Scoring *scoring) {
    Group *groups = arena_alloc(scoring->arena, (scoring->count + 1) * sizeof *groups);
    size_t count = 0;
    for (const OwnWork *work = scoring->works; work < scoring->works + scoring->count; work++) {
        ScoredWork *root = root_of(scoring, work);
        if (root->size < SMALLEST_GROUP)
            continue;
        root->group = root->group ? root->group : ++count;
        *VEC_ADD(arena, &groups[root->group - 1]) = work;
    }
    for (size_t i = 0; i < count; i++)
        *VEC_ADD(arena, &ranking->groups) = groups[i];
}

// A large group must not crowd the other pairs out.
static void list_pairs(Ranking *ranking, Arena *arena, const Scoring *scoring, size_t most) {
    Pair *all = arena_alloc(scoring->arena, (scoring->count * MOST_PARTNERS + 1) * sizeof *all);
    size_t *listed = arena_alloc(scoring->arena, (ranking->groups.count + 1) * sizeof *listed);
    size_t count = 0;
    for (size_t i = 0; i < scoring->count; i++)
        for (size_t j = 0; j < scoring->scored[i].count; j++)
            all[count++] = scoring->scored[i].best[j];
    qsort(all, count, sizeof *all, compare_pairs);
    for (Pair *pair = all; pair < all + count && ranking->pairs.count < most; pair++) {
        if (pair > all && compare_pairs(pair - 1, pair) == 0)
            continue;
        const ScoredWork *root = root_of(scoring, pair->works[0]);
        pair->group = root == root_of(scoring, pair->works[1]) ? root->group : 0;
        pair->identical = digest_equal(&pair->works[0]->text, &pair->works[1]->text);
        if (!pair->group || listed[pair->group]++ < MOST_PAIRS_OF_GROUP)
            *VEC_ADD(arena, &ranking->pairs) = *pair;
    }
}

Ranking ranking_make(Corpus *corpus, size_t most_pairs) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Scoring scoring = {
        &scratch, corpus->works.items, corpus->works.count, rarity_count(&scratch, corpus),
        .scored = arena_alloc(&scratch, (corpus->works.count + 1) * sizeof(ScoredWork))};
    Ranking ranking = {.corpus = corpus};
    for (size_t i = 0; i < scoring.count; i++) {
        OwnWork *work = &corpus->works.items[i];
        if (work->state == WORK_COMPARED && scoring.rarity.totals[i].prints < FEWEST_OWN_PRINTS)
            work->state = WORK_TOO_SHORT;
        ranking.compared += work->state == WORK_COMPARED;
        scoring.scored[i] = (ScoredWork){.parent = i, .size = 1};
    }
    score_all(&scoring);
    list_groups(&ranking, corpus->arena, &scoring);
    list_pairs(&ranking, corpus->arena, &scoring, most_pairs);
    ranking.median_percent = median_percent(&scoring);
    ranking.common = prints_without(corpus->arena, &scoring.rarity.common, &(Prints){0});
    return ranking;
}
