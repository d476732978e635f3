// Who waits for whom. Ranks that wait alike share a box, the boxes stand in a column, and the
// arrows run beside it, so that nothing covers anything.
#include "pages/figures.h"

#include "parts/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 64, MOST_EXACT_BOXES = 8, NAME_LENGTH = 26, RANGES_NAMED = 4 };
enum { WIDTH = 460, BOX_WIDTH = 290, BOX_HEIGHT = 46, STEP = 58, HEAD = 9 };

typedef uint64_t RankSet;

// One rank, or several that wait alike.
typedef struct {
    RankSet ranks, awaited;
    const char *doing;
    bool waits, is_in_cycle;
} Box;

typedef VEC(Box) Boxes;

static RankSet only(uint64_t rank) {
    return rank < MOST_RANKS ? UINT64_C(1) << rank : 0;
}

// `text` is the probe's: "MPI_Sendrecv to rank 1, tag 0 and from rank 3, tag 0".
static void read_call(Box *box, Arena *arena, const json_t *call, const char *text) {
    static const char word[] = " rank ";
    size_t length = strcspn(text, " "), index;
    const json_t *lacking;
    box->waits = true;
    box->doing =
        arena_format(arena, "in %.*s%s", (int)(length < NAME_LENGTH ? length : NAME_LENGTH), text,
                     strstr(text, "any rank") ? ", from any rank" : "");
    json_array_foreach (json_object_get(call, "lacks"), index, lacking)
        box->awaited |= only((uint64_t)json_integer_value(lacking));
    for (const char *at = text; (at = strstr(at, word));) {
        char *end;
        at += strlen(word);
        unsigned long peer = strtoul(at, &end, 10);
        box->awaited |= end > at ? only(peer) : 0;
    }
}

static Box box_of_rank(Arena *arena, const json_t *rank, size_t number) {
    const json_t *mpi = json_object_get(rank, "mpi"), *call = json_object_get(mpi, "in");
    const char *text = json_get_text(call, "text");
    Box box = {.ranks = only(number), .doing = "outside MPI"};
    if (json_object_get(rank, "status") || json_get_bool(mpi, "finalized") ||
        string_equal(text, "MPI_Finalize"))
        box.doing = "finished";
    else if (text)
        read_call(&box, arena, call, text);
    return box;
}

static void find_cycles(Boxes *ranks) {
    VEC_EACH (rank, ranks) {
        RankSet reached = rank->awaited;
        for (size_t round = 0; round < ranks->count; round++)
            VEC_EACH (other, ranks)
                reached |= reached & other->ranks ? other->awaited : 0;
        rank->is_in_cycle = reached & rank->ranks;
    }
}

// Unless it is `exact`, ranks in one call share a box even if each waits for another rank.
static Boxes merge(Arena *arena, const Boxes *ranks, bool exact) {
    Boxes boxes = {0};
    VEC_EACH (rank, ranks) {
        Box *same = NULL;
        VEC_EACH (box, &boxes)
            if (string_equal(box->doing, rank->doing) && box->is_in_cycle == rank->is_in_cycle &&
                (!exact || box->awaited == rank->awaited))
                same = box;
        if (!same)
            *(same = VEC_ADD(arena, &boxes)) = *rank;
        same->ranks |= rank->ranks;
        same->awaited |= rank->awaited;
    }
    return boxes;
}

// "ranks 0, 5, …, 20"; NULL unless they are many and evenly apart.
static const char *name_by_step(Arena *arena, RankSet ranks) {
    int count = __builtin_popcountll(ranks);
    if (count <= RANGES_NAMED)
        return NULL;
    int first = __builtin_ctzll(ranks), step = __builtin_ctzll(ranks & (ranks - 1)) - first;
    for (int i = 0; i < count; i++)
        if (step == 1 || !(ranks & only((uint64_t)first + (uint64_t)i * (uint64_t)step)))
            return NULL;
    return arena_format(arena, "ranks %d, %d, …, %d", first, first + step,
                        first + (count - 1) * step);
}

// "ranks 0, 2–7"
static const char *name_of(Arena *arena, RankSet ranks) {
    const char *by_step = name_by_step(arena, ranks);
    if (by_step)
        return by_step;
    Buf name = {0};
    int named = 0;
    buf_add_text(&name, ranks & (ranks - 1) ? "ranks " : "rank ");
    for (; ranks && named < RANGES_NAMED; named++) {
        int first = __builtin_ctzll(ranks), last = first - 1;
        while (ranks & only((uint64_t)last + 1))
            ranks &= ~only((uint64_t)++last);
        buf_format(&name, last > first ? "%s%d–%d" : "%s%d", named ? ", " : "", first, last);
    }
    if (ranks)
        buf_format(&name, ", %d more", __builtin_popcountll(ranks));
    return buf_finish(&name, arena);
}

static double middle_of(size_t box) {
    return STEP * ((double)box + 0.5);
}

// Downwards on the right, and upwards on the left. It leaves and arrives at different heights.
static void add_arrow(Html *html, size_t from, size_t to, const char *tone) {
    double side = to >= from ? 1 : -1, far = fabs((double)to - (double)from);
    double edge = WIDTH / 2.0 + side * BOX_WIDTH / 2, out = edge + side * (110 - 140 / (far + 2));
    double start = middle_of(from) + side * 10, end = middle_of(to) - side * 10;
    html_add(
        html,
        "<g class=\"%s\"><path class=\"arrow\" d=\"M%.1f %.1fC%.1f %.1f %.1f %.1f %.1f %.1f\"/>"
        "<path class=\"head\" d=\"M0 0L-%d 4.5V-4.5Z\" "
        "transform=\"translate(%.1f %.1f) rotate(%d)\"/></g>",
        tone, edge, start, out, start, out, end, edge + side * HEAD, end, HEAD, edge + side, end,
        side > 0 ? 180 : 0);
}

static const char *tone_of_box(const Box *box) {
    return box->is_in_cycle ? "bad" : box->waits ? "part" : "none";
}

static void add_box(Html *html, Arena *arena, const Box *box, size_t index) {
    double middle = middle_of(index);
    html_add(
        html,
        "<rect class=\"node %s\" x=\"%d\" y=\"%.1f\" width=\"%d\" height=\"%d\" rx=\"10\"/>"
        "<text class=\"strong\" x=\"%d\" y=\"%.1f\">%s</text><text x=\"%d\" y=\"%.1f\">%s</text>",
        tone_of_box(box), (WIDTH - BOX_WIDTH) / 2, middle - BOX_HEIGHT / 2.0, BOX_WIDTH, BOX_HEIGHT,
        WIDTH / 2, middle - 4, name_of(arena, box->ranks), WIDTH / 2, middle + 15, box->doing);
}

static const char *describe(Arena *arena, const Boxes *boxes) {
    Buf text = {0};
    buf_add_text(&text, "Who waits for whom");
    VEC_EACH (box, boxes)
        buf_format(&text, "; %s: %s%s%s", name_of(arena, box->ranks), box->doing,
                   box->awaited ? ", for " : "", box->awaited ? name_of(arena, box->awaited) : "");
    return buf_finish(&text, arena);
}

static void add_graph(Html *html, Arena *arena, const Boxes *boxes) {
    html_add(html,
             "<svg class=\"chart waits\" viewBox=\"0 0 %d %zu\" role=\"img\" aria-label=\"%s\">",
             WIDTH, STEP * boxes->count, describe(arena, boxes));
    for (size_t from = 0; from < boxes->count; from++) {
        const Box *box = &boxes->items[from];
        for (size_t to = 0; to < boxes->count; to++)
            if (box->awaited & boxes->items[to].ranks)
                add_arrow(html, from, to,
                          box->is_in_cycle && boxes->items[to].is_in_cycle ? "bad" : "none");
        add_box(html, arena, box, from);
    }
    html_add(html, "</svg>");
}

static void add_legend(Html *html, const Boxes *boxes) {
    static const char *const meanings[][2] = {
        {"bad", "waits in a cycle"}, {"part", "waits"}, {"none", "does not wait"}};
    html_add(html, "<ul class=\"legend\">");
    for (size_t i = 0; i < COUNT_OF(meanings); i++) {
        bool is_drawn = false;
        VEC_EACH (box, boxes)
            is_drawn = is_drawn || string_equal(tone_of_box(box), meanings[i][0]);
        if (is_drawn)
            html_add(html, "<li><span class=\"badge %s\">%s</span></li>", meanings[i][0],
                     meanings[i][1]);
    }
    html_add(html, "</ul>");
}

void add_waits(Html *html, const RunEvidence *run_evidence) {
    Arena *arena = run_evidence->arena;
    const json_t *all = run_evidence_ranks(run_evidence);
    Boxes ranks = {0};
    bool any = false;
    for (size_t i = 0; i < json_array_size(all) && i < MOST_RANKS; i++) {
        *VEC_ADD(arena, &ranks) = box_of_rank(arena, json_array_get(all, i), i);
        any = any || ranks.items[i].waits;
    }
    if (!any)
        return;
    find_cycles(&ranks);
    Boxes boxes = merge(arena, &ranks, true);
    if (boxes.count > MOST_EXACT_BOXES)
        boxes = merge(arena, &ranks, false);
    html_add(html, "<figure><h4>Who waits for whom</h4>");
    add_graph(html, arena, &boxes);
    add_legend(html, &boxes);
    html_add(html, "<figcaption>An arrow leads to the ranks that a call waits for, or that a "
                   "collective lacks.");
    if (ranks.count < json_array_size(all))
        html_add(html, " The first %zu of %zu ranks are shown.", ranks.count, json_array_size(all));
    html_add(html, "</figcaption></figure>\n");
}
