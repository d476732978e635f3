// A grid of senders by receivers, darker where more bytes went.
#include "pages/figures.h"

#include "base/units.h"
#include "parts/parts.h"

#include <math.h>

enum { MOST_SIDE = 16, MOST_WITH_SIZES = 8, MARGIN = 52, WIDTH = 560 };

typedef struct {
    double bytes, messages;
} Flow;

typedef struct {
    Arena *arena;
    Flow flows[MOST_SIDE][MOST_SIDE], total;
    size_t side, block; // so many ranks share a row
    double most, width, height;
} Map;

static void add_flows(Map *map, size_t sender, const json_t *sent) {
    size_t index;
    const json_t *entry;
    json_array_foreach (sent, index, entry) {
        size_t column = (size_t)json_get_integer(entry, "rank") / map->block;
        if (column >= map->side)
            continue;
        Flow *flow = &map->flows[sender / map->block][column];
        Flow more = {json_get_number(entry, "bytes"), json_get_number(entry, "messages")};
        *flow = (Flow){flow->bytes + more.bytes, flow->messages + more.messages};
        map->total = (Flow){map->total.bytes + more.bytes, map->total.messages + more.messages};
        map->most = fmax(map->most, flow->bytes);
    }
}

// A forged record may claim more than fits.
static size_t bounded(double number) {
    return (size_t)fmin(number, 1e18);
}

static const char *describe(Arena *arena, Flow flow) {
    return arena_format(arena, "%s in %s", format_size(arena, bounded(flow.bytes)),
                        counted(arena, bounded(flow.messages), "message"));
}

static void add_cell(Html *html, const Map *map, size_t row, size_t column) {
    Flow flow = map->flows[row][column];
    double x = MARGIN + (double)column * map->width, y = MARGIN + (double)row * map->height;
    if (flow.messages <= 0)
        return;
    html_add(html,
             "<rect class=\"heat\" x=\"%.0f\" y=\"%.0f\" width=\"%.0f\" height=\"%.0f\" rx=\"3\" "
             "opacity=\"%.2f\"><title>%zu to %zu: %s</title></rect>",
             x + 1, y + 1, map->width - 2, map->height - 2,
             0.15 + 0.4 * flow.bytes / fmax(map->most, 1), row * map->block, column * map->block,
             describe(map->arena, flow));
    if (map->side <= MOST_WITH_SIZES)
        html_add(html, "<text class=\"strong small\" x=\"%.0f\" y=\"%.0f\" dy=\".35em\">%s</text>",
                 x + map->width / 2, y + map->height / 2,
                 format_size(map->arena, bounded(flow.bytes)));
}

static void add_grid(Html *html, const Map *map) {
    double width = (double)map->side * map->width, height = (double)map->side * map->height;
    html_add(html,
             "<svg class=\"chart traffic\" viewBox=\"0 0 %d %.0f\" role=\"group\" "
             "aria-label=\"Bytes by sending and receiving rank\">"
             "<rect class=\"blank\" x=\"%d\" y=\"%d\" width=\"%.0f\" height=\"%.0f\" rx=\"4\"/>"
             "<text x=\"%.0f\" y=\"16\">to rank</text>"
             "<text transform=\"translate(14 %.0f) rotate(-90)\">from rank</text>",
             WIDTH, MARGIN + height + 4, MARGIN, MARGIN, width, height, MARGIN + width / 2,
             MARGIN + height / 2);
    for (size_t i = 0; i < map->side; i++) {
        html_add(html,
                 "<text x=\"%.0f\" y=\"%d\">%zu</text>"
                 "<text class=\"end\" x=\"%d\" y=\"%.0f\" dy=\".35em\">%zu</text>",
                 MARGIN + ((double)i + 0.5) * map->width, MARGIN - 8, i * map->block, MARGIN - 8,
                 MARGIN + ((double)i + 0.5) * map->height, i * map->block);
        for (size_t column = 0; column < map->side; column++)
            add_cell(html, map, i, column);
    }
    html_add(html, "</svg>");
}

void add_traffic(Html *html, const RunEvidence *run_evidence) {
    size_t count = json_array_size(run_evidence_ranks(run_evidence)), number;
    if (count < 2)
        return;
    Map map = {.arena = run_evidence->arena, .block = (count + MOST_SIDE - 1) / MOST_SIDE};
    map.side = (count + map.block - 1) / map.block;
    map.width = map.side <= MOST_WITH_SIZES ? 62 : 31;
    map.height = map.side <= MOST_WITH_SIZES ? 36 : 24;
    const json_t *rank;
    json_array_foreach (run_evidence_ranks(run_evidence), number, rank) {
        add_flows(&map, number, json_object_get(json_object_get(rank, "mpi"), "sent_to"));
        add_flows(&map, number, json_object_get(json_object_get(rank, "mpi"), "parts_to"));
    }
    if (map.total.messages <= 0)
        return;
    html_add(html,
             "<details class=\"more\"%s><summary>Traffic between ranks <span class=\"muted\">· %s"
             "</span></summary><figure>",
             run_evidence->verdict == VERDICT_PASSED ? " open" : "",
             describe(run_evidence->arena, map.total));
    add_grid(html, &map);
    html_add(html, "<figcaption>Point-to-point messages, and each part of a rooted collective, "
                   "all-gather or all-to-all as one message from its source to its destination. "
                   "Other collectives are not counted.");
    if (map.block > 1)
        html_add(html, " Each row and column stands for %zu ranks.", map.block);
    html_add(html, "</figcaption></figure></details>\n");
}
