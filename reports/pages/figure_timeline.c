// A row for each rank or thread: when it computes, when it waits, and where the longest chain runs.
#include "pages/figures.h"

#include <math.h>

enum { WIDTH = 560, LEFT = 92, RIGHT = 8, BOTTOM = 30, MOST_LABELS = 16, TALLEST = 320 };

typedef struct {
    const Run *run;
    double chain, row_height;
    size_t label_every;
} Lanes;

static const char *lane_name(Arena *arena, const Run *run, const json_t *lane) {
    int rank = (int)json_get_integer(lane, "rank"), thread = (int)json_get_integer(lane, "thread");
    if (run->ranks == 1)
        return arena_format(arena, "thread %d", thread);
    return thread || run->threads > 1 ? arena_format(arena, "rank %d.%d", rank, thread)
                                      : arena_format(arena, "rank %d", rank);
}

static double part_of_chain(const Lanes *lanes, const json_t *span, size_t end) {
    return fmin(json_number_value(json_array_get(span, end)) / lanes->chain, 1);
}

// One path for all spans of a kind keeps the page small. Gives their share of the time.
static double add_spans(Html *html, const Lanes *lanes, const json_t *lane, double y,
                        bool on_chain) {
    double busy = 0;
    size_t index;
    const json_t *span;
    html_add(html, "<path class=\"%s\" stroke-width=\"%.1f\" d=\"M0 0",
             on_chain ? "on-chain" : "computing", 0.8 * lanes->row_height);
    json_array_foreach (json_object_get(lane, "spans"), index, span) {
        double start = part_of_chain(lanes, span, 0),
               length = part_of_chain(lanes, span, 1) - start;
        if ((json_number_value(json_array_get(span, 2)) > 0) != on_chain || length <= 0)
            continue;
        busy += length;
        html_add(html, "M%.1f %.1fh%.1f", LEFT + start * (WIDTH - LEFT - RIGHT), y,
                 fmax(length * (WIDTH - LEFT - RIGHT), 0.2));
    }
    html_add(html, "\"/>");
    return busy;
}

static void add_lane(Html *html, Arena *arena, const Lanes *lanes, const json_t *lane, size_t row) {
    double y = ((double)row + 0.5) * lanes->row_height + 6;
    const char *name = lane_name(arena, lanes->run, lane);
    html_add(html, "<g><path class=\"waiting\" stroke-width=\"%.1f\" d=\"M%d %.1fH%d\"/>",
             0.8 * lanes->row_height, LEFT, y, WIDTH - RIGHT);
    double busy = add_spans(html, lanes, lane, y, false);
    busy += add_spans(html, lanes, lane, y, true);
    html_add(html, "<title>%s computes for %.0f%% of the time</title></g>", name,
             100 * fmin(busy, 1));
    if (row % lanes->label_every == 0)
        html_add(html, "<text class=\"end\" x=\"%d\" y=\"%.1f\" dy=\".35em\">%s</text>", LEFT - 8,
                 y, name);
}

static void add_key(Html *html, const char *class, const char *name) {
    html_add(html,
             "<li><svg width=\"26\" height=\"12\" aria-hidden=\"true\"><path class=\"%s\" "
             "stroke-width=\"10\" d=\"M0 6H26\"/></svg>%s</li>",
             class, name);
}

void add_timeline(Html *html, Arena *arena, const Run *run, const Evidence *counted) {
    const json_t *count = json_object_get(counted->facts, "count"), *lane;
    const json_t *timeline = json_object_get(count, "timeline");
    size_t rows = json_array_size(timeline), row;
    double chain = json_get_number(count, "chain");
    if (rows < 2 || chain <= 0)
        return;
    Lanes lanes = {run, chain, fmin(26, TALLEST / (double)rows),
                   (rows + MOST_LABELS - 1) / MOST_LABELS};
    double bottom = (double)rows * lanes.row_height + 6;
    html_add(html,
             "<div class=\"card\"><h3>Who works when</h3><p class=\"muted\">%s; with a core for "
             "each, %.1f work at once on average</p>"
             "<svg class=\"chart\" viewBox=\"0 0 %d %.0f\" role=\"group\" "
             "aria-label=\"Computing and waiting over time\">",
             run->label, parallelism_of(json_get_number(count, "work"), chain), WIDTH,
             bottom + BOTTOM);
    json_array_foreach (timeline, row, lane)
        add_lane(html, arena, &lanes, lane, row);
    html_add(html,
             "<text x=\"%d\" y=\"%.0f\">time, in counted work →</text></svg><ul class=\"legend\">",
             (LEFT + WIDTH) / 2, bottom + 22);
    add_key(html, "on-chain", "the longest chain");
    add_key(html, "computing", "other work");
    add_key(html, "waiting", "waiting");
    html_add(html, "</ul></div>\n");
}
