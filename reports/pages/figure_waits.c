// The ranks on a ring, each with arrows to what it waits for.
#include "pages/figures.h"

#include "parts/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RANKS = 24, MOST_NODES = 28, MOST_LABELLED = 12, NAME_LENGTH = 22 };
enum { WIDTH = 560, RADIUS = 16, HEAD = 9, LETTER = 9 };

// A rank, or what ranks wait for that is no one rank: a collective, or a message from anyone.
typedef struct {
    const char *name; // NULL for a rank
    const char *doing;
    uint32_t targets; // a bit for each node
    bool waits;
    double x, y;
} Node;

typedef struct {
    Arena *arena;
    Node nodes[MOST_NODES];
    size_t ranks, count;
    double middle; // half the height
} Graph;

static void wait_for_named(Graph *graph, Node *node, const char *name) {
    size_t place = graph->ranks;
    while (place < graph->count && !string_equal(graph->nodes[place].name, name))
        place++;
    if (place == MOST_NODES)
        return;
    graph->nodes[place].name = name;
    graph->count += place == graph->count;
    node->targets |= UINT32_C(1) << place;
}

// `call` is the probe's: "MPI_Sendrecv to rank 1, tag 0 and from rank 3, tag 0".
static void read_call(Graph *graph, Node *node, const char *call) {
    static const char word[] = " rank ";
    size_t length = strcspn(call, " ");
    node->waits = true;
    node->doing = arena_copy(graph->arena, call, length < NAME_LENGTH ? length : NAME_LENGTH);
    if (strstr(call, "any rank"))
        wait_for_named(graph, node, "any rank");
    else if (!strstr(call, word))
        wait_for_named(graph, node, node->doing);
    for (const char *at = call; (at = strstr(at, word));) {
        char *end;
        at += strlen(word);
        unsigned long peer = strtoul(at, &end, 10);
        if (end > at && peer < graph->ranks)
            node->targets |= UINT32_C(1) << peer;
    }
}

static void read_rank(Graph *graph, Node *node, const json_t *rank) {
    const json_t *mpi = json_object_get(rank, "mpi");
    const char *call = json_get_text(json_object_get(mpi, "in"), "text");
    if (json_object_get(rank, "status") || json_get_bool(mpi, "finalized") ||
        string_equal(call, "MPI_Finalize"))
        node->doing = "finished";
    else if (call)
        read_call(graph, node, call);
    else
        node->doing = "outside MPI";
}

static bool reaches(const Graph *graph, size_t from, size_t to) {
    uint32_t seen = graph->nodes[from].targets;
    for (size_t round = 0; round < graph->ranks; round++)
        for (size_t i = 0; i < graph->ranks; i++)
            seen |= seen >> i & 1 ? graph->nodes[i].targets : 0;
    return seen >> to & 1;
}

static double half_width(const Node *node) {
    return node->name ? RADIUS + LETTER * (double)strlen(node->name) / 2 : RADIUS;
}

static void place_nodes(Graph *graph) {
    double ring = graph->count <= 2 ? 0 : fmin(40 + 12 * (double)graph->count, 170);
    graph->middle = ring + 3 * RADIUS;
    for (size_t i = 0; i < graph->count; i++) {
        double angle =
            2 * M_PI * ((double)i + 0.5 * (graph->count % 2 == 0)) / (double)graph->count;
        graph->nodes[i].x = WIDTH / 2.0 - fmax(1.2 * ring, 110) * sin(angle);
        graph->nodes[i].y = graph->middle - ring * cos(angle);
    }
}

// Where the line from a node towards a point leaves the node.
static void leave(double out[2], const Node *node, double x, double y) {
    double dx = x - node->x, dy = y - node->y;
    double share = node->name ? fmin((half_width(node) + 3) / fmax(fabs(dx), 1),
                                     (RADIUS + 3) / fmax(fabs(dy), 1))
                              : (RADIUS + 3) / hypot(dx, dy);
    out[0] = node->x + share * dx;
    out[1] = node->y + share * dy;
}

// Bent, so that those of two ranks that wait for each other lie apart.
static void add_arrow(Html *html, const Node *from, const Node *to, const char *tone) {
    double bend[] = {(from->x + to->x) / 2 + (to->y - from->y) / 7,
                     (from->y + to->y) / 2 - (to->x - from->x) / 7};
    double start[] = {from->x - 10, from->y - RADIUS}, end[] = {from->x + 10, from->y - RADIUS};
    if (from == to) {
        bend[1] -= 3.5 * RADIUS;
    } else {
        leave(start, from, bend[0], bend[1]);
        leave(end, to, bend[0], bend[1]);
    }
    html_add(html,
             "<g class=\"%s\"><path class=\"arrow\" d=\"M%.1f %.1fQ%.1f %.1f %.1f %.1f\"/>"
             "<path class=\"head\" d=\"M2 0L-%d 4.5V-4.5Z\" "
             "transform=\"translate(%.1f %.1f) rotate(%.0f)\"/></g>",
             tone, start[0], start[1], bend[0], bend[1], end[0], end[1], HEAD, end[0], end[1],
             atan2(end[1] - bend[1], end[0] - bend[0]) * 180 / M_PI);
}

static void add_node(Html *html, const Graph *graph, size_t index) {
    const Node *node = &graph->nodes[index];
    const char *tone = node->name                     ? "pending"
                       : reaches(graph, index, index) ? "bad"
                       : node->waits                  ? "part"
                                                      : "none";
    html_add(
        html,
        "<rect class=\"node %s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" rx=\"%d\"/>"
        "<text class=\"strong\" x=\"%.1f\" y=\"%.1f\" dy=\".35em\">%s</text>",
        tone, node->x - half_width(node), node->y - RADIUS, 2 * half_width(node), 2 * RADIUS,
        node->name ? RADIUS / 2 : RADIUS, node->x, node->y,
        node->name ? node->name : arena_format(graph->arena, "%zu", index));
    if (node->name || graph->count > MOST_LABELLED)
        return;
    double across = node->x - WIDTH / 2.0, side = across < 0 ? -1 : 1;
    if (fabs(across) < 1)
        html_add(html, "<text x=\"%.1f\" y=\"%.1f\">%s</text>", node->x, node->y - RADIUS - 8,
                 node->doing);
    else
        html_add(html, "<text class=\"%s\" x=\"%.1f\" y=\"%.1f\" dy=\".35em\">%s</text>",
                 side < 0 ? "end" : "start", node->x + side * (RADIUS + 8), node->y, node->doing);
}

static const char *describe(const Graph *graph) {
    Buf text = {0};
    buf_add_text(&text, "Who waits for whom.");
    for (size_t from = 0; from < graph->ranks; from++)
        for (size_t to = 0; to < graph->count; to++)
            if (graph->nodes[from].targets >> to & 1)
                buf_format(&text, " Rank %zu waits for %s.", from,
                           to < graph->ranks ? arena_format(graph->arena, "rank %zu", to)
                                             : graph->nodes[to].name);
    return buf_finish(&text, graph->arena);
}

static void add_graph(Html *html, const Graph *graph) {
    html_add(html,
             "<svg class=\"chart waits\" viewBox=\"0 0 %d %.0f\" role=\"img\" aria-label=\"%s\">",
             WIDTH, 2 * graph->middle, describe(graph));
    for (size_t from = 0; from < graph->ranks; from++)
        for (size_t to = 0; to < graph->count; to++)
            if (graph->nodes[from].targets >> to & 1)
                add_arrow(html, &graph->nodes[from], &graph->nodes[to],
                          reaches(graph, to, from) ? "bad" : "none");
    for (size_t i = 0; i < graph->count; i++)
        add_node(html, graph, i);
    html_add(html, "</svg>");
}

void add_waits(Html *html, const RunEvidence *run_evidence) {
    size_t all = json_array_size(run_evidence_ranks(run_evidence)),
           ranks = all < MOST_RANKS ? all : MOST_RANKS;
    Graph graph = {.arena = run_evidence->arena, .ranks = ranks, .count = ranks};
    bool any = false, cycle = false;
    for (size_t i = 0; i < ranks; i++) {
        read_rank(&graph, &graph.nodes[i], json_array_get(run_evidence_ranks(run_evidence), i));
        any = any || graph.nodes[i].targets;
    }
    if (!any)
        return;
    for (size_t i = 0; i < ranks; i++)
        cycle = cycle || reaches(&graph, i, i);
    place_nodes(&graph);
    html_add(html, "<figure><h4>Who waits for whom</h4>");
    add_graph(html, &graph);
    html_add(html, "<figcaption>An arrow leads from a rank to what it waits for.%s",
             cycle ? " Red ranks wait in a cycle." : "");
    if (ranks < all)
        html_add(html, " The first %zu of %zu ranks are shown.", ranks, all);
    html_add(html, "</figcaption></figure>\n");
}
