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
} Standing;

// The indices of the bundles that a work is in.
typedef VEC(uint32_t) Seats;

typedef struct {
    Arena *arena;
    const OwnWork *works;
    size_t count;
    Rarity rarity;
    Standing *standings;
    Amount full_size; // that three quarters of the works do not exceed
    size_t histogram[101], pairs;
} Contest;

static int compare_pairs(const void *left, const void *right) {
    const Pair *one = left, *other = right;
    if (one->percent != other->percent)
        return other->percent - one->percent;
    if (one->prints != other->prints)
        return one->prints < other->prints ? 1 : -1;
    int side = one->works[0] == other->works[0];
    return (one->works[side] > other->works[side]) - (one->works[side] < other->works[side]);
}

static void offer(Standing *standing, const Pair *pair) {
    size_t place = standing->count;
    while (place && compare_pairs(pair, &standing->best[place - 1]) < 0)
        place--;
    if (place == MOST_PARTNERS)
        return;
    standing->count += standing->count < MOST_PARTNERS;
    memmove(&standing->best[place + 1], &standing->best[place],
            (standing->count - place - 1) * sizeof *pair);
    standing->best[place] = *pair;
}

static Standing *root_of(const Contest *contest, const OwnWork *work) {
    Standing *all = contest->standings;
    size_t at = (size_t)(work - contest->works);
    while (all[at].parent != at)
        at = all[at].parent = all[all[at].parent].parent;
    return &all[at];
}

static void link_pair(const Contest *contest, const Pair *pair) {
    Standing *one = root_of(contest, pair->works[0]), *other = root_of(contest, pair->works[1]);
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

static void score(Contest *contest, size_t first, size_t second, Amount shared) {
    const OwnWork *one = &contest->works[first], *other = &contest->works[second];
    if (other->state != WORK_COMPARED ||
        (one->team && other->team && string_equal(one->team, other->team)))
        return;
    Pair pair = {{one, other},
                 {percent_of(shared, contest->rarity.totals[first]),
                  percent_of(shared, contest->rarity.totals[second])},
                 .prints = shared.prints};
    pair.percent = greater(greater(pair.percents[0], pair.percents[1]),
                           percent_of(shared, contest->full_size));
    contest->histogram[pair.percent]++;
    contest->pairs++;
    if (shared.prints < FEWEST_SHARED_PRINTS)
        return;
    offer(&contest->standings[first], &pair);
    offer(&contest->standings[second], &pair);
    if (pair.percent >= GROUP_PERCENT)
        link_pair(contest, &pair);
}

// Rows come in order, so each bundle loses its holders up to this one for good.
static void score_row(Contest *contest, size_t first, const Seats *seats, Amount *shared) {
    memset(shared, 0, contest->count * sizeof *shared);
    VEC_EACH (seat, seats) {
        Bundle *bundle = contest->rarity.bundles.items[*seat];
        for (; bundle->count && bundle->holders[0] <= first; bundle->count--)
            bundle->holders++;
        Amount amount = bundle->amount;
        for (const uint32_t *at = bundle->holders, *end = at + bundle->count; at < end; at++) {
            Amount *sum = &shared[*at];
            *sum = (Amount){sum->prints + amount.prints, sum->weight + amount.weight};
        }
    }
    for (size_t second = first + 1; second < contest->count; second++)
        score(contest, first, second, shared[second]);
}

static const Seats *find_seats(const Contest *contest) {
    Seats *seats = arena_alloc(contest->arena, (contest->count + 1) * sizeof *seats);
    Bundle *const *bundles = contest->rarity.bundles.items;
    for (uint32_t i = 0; i < contest->rarity.bundles.count; i++)
        for (size_t j = 0; j < bundles[i]->count; j++)
            *VEC_ADD(contest->arena, &seats[bundles[i]->holders[j]]) = i;
    return seats;
}

static int compare_amounts(const void *left, const void *right) {
    uint32_t one = ((const Amount *)left)->weight, other = ((const Amount *)right)->weight;
    return (one > other) - (one < other);
}

static Amount upper_quartile(const Contest *contest) {
    Amount *totals = arena_alloc(contest->arena, (contest->count + 1) * sizeof *totals);
    size_t count = 0;
    for (size_t i = 0; i < contest->count; i++)
        if (contest->works[i].state == WORK_COMPARED)
            totals[count++] = contest->rarity.totals[i];
    qsort(totals, count, sizeof *totals, compare_amounts);
    return totals[count * 3 / 4];
}

static void score_all(Contest *contest) {
    contest->full_size = upper_quartile(contest);
    const Seats *seats = find_seats(contest);
    Amount *shared = arena_alloc(contest->arena, (contest->count + 1) * sizeof *shared);
    // The class comes first, so no pair is of two outsiders.
    for (size_t i = 0; i < contest->count && !work_is_outsider(&contest->works[i]); i++)
        if (contest->works[i].state == WORK_COMPARED)
            score_row(contest, i, &seats[i], shared);
}

static int median_percent(const Contest *contest) {
    int percent = 0;
    for (size_t seen = contest->histogram[0]; 2 * seen < contest->pairs;)
        seen += contest->histogram[++percent];
    return percent;
}

static void list_groups(Ranking *ranking, Arena *arena, const Contest *contest) {
    Group *groups = arena_alloc(contest->arena, (contest->count + 1) * sizeof *groups);
    size_t count = 0;
    for (const OwnWork *work = contest->works; work < contest->works + contest->count; work++) {
        Standing *root = root_of(contest, work);
        if (root->size < SMALLEST_GROUP)
            continue;
        root->group = root->group ? root->group : ++count;
        *VEC_ADD(arena, &groups[root->group - 1]) = work;
    }
    for (size_t i = 0; i < count; i++)
        *VEC_ADD(arena, &ranking->groups) = groups[i];
}

// A large group must not crowd the other pairs out.
static void list_pairs(Ranking *ranking, Arena *arena, const Contest *contest, size_t most) {
    Pair *all = arena_alloc(contest->arena, (contest->count * MOST_PARTNERS + 1) * sizeof *all);
    size_t *listed = arena_alloc(contest->arena, (ranking->groups.count + 1) * sizeof *listed);
    size_t count = 0;
    for (size_t i = 0; i < contest->count; i++)
        for (size_t j = 0; j < contest->standings[i].count; j++)
            all[count++] = contest->standings[i].best[j];
    qsort(all, count, sizeof *all, compare_pairs);
    for (Pair *pair = all; pair < all + count && ranking->pairs.count < most; pair++) {
        if (pair > all && compare_pairs(pair - 1, pair) == 0)
            continue;
        const Standing *root = root_of(contest, pair->works[0]);
        pair->group = root == root_of(contest, pair->works[1]) ? root->group : 0;
        pair->identical = digest_equal(&pair->works[0]->text, &pair->works[1]->text);
        if (!pair->group || listed[pair->group]++ < MOST_PAIRS_OF_GROUP)
            *VEC_ADD(arena, &ranking->pairs) = *pair;
    }
}

Ranking ranking_make(Corpus *corpus, size_t most_pairs) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Contest contest = {
        &scratch, corpus->works.items, corpus->works.count, rarity_count(&scratch, corpus),
        .standings = arena_alloc(&scratch, (corpus->works.count + 1) * sizeof(Standing))};
    Ranking ranking = {.corpus = corpus};
    for (size_t i = 0; i < contest.count; i++) {
        OwnWork *work = &corpus->works.items[i];
        if (work->state == WORK_COMPARED && contest.rarity.totals[i].prints < FEWEST_OWN_PRINTS)
            work->state = WORK_TOO_SHORT;
        ranking.compared += work->state == WORK_COMPARED;
        contest.standings[i] = (Standing){.parent = i, .size = 1};
    }
    score_all(&contest);
    list_groups(&ranking, corpus->arena, &contest);
    list_pairs(&ranking, corpus->arena, &contest, most_pairs);
    ranking.median_percent = median_percent(&contest);
    ranking.common = prints_without(corpus->arena, &contest.rarity.common, &(Prints){0});
    return ranking;
}
