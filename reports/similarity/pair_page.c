#include "similarity/pair_page.h"

#include "base/vec.h"
#include "pages/report_folder.h"
#include "parts/parts.h"
#include "similarity/output.h"

#include <string.h>

// Beyond the first of these, only lines in a passage are shown.
enum { MOST_PLAIN_LINES = 3000, MOST_LINES = 20000, PIECE_BYTES = 4000, COLOURS = 8 };

static const char *const SIDES[] = {"first", "second"};

typedef struct {
    const TextSpan *span;
    size_t number; // of its passage, from 1
} Marking;

typedef struct {
    Html *html;
    Arena *arena;
    int side;
    const Marking *next; // in the text's order; the last has no span
    size_t lines;
} Pane;

static int compare_markings(const void *left, const void *right) {
    return span_compare(((const Marking *)left)->span, ((const Marking *)right)->span);
}

static const Marking *markings_of(Arena *arena, const Alignment *alignment, int side) {
    size_t count = alignment->passages.count;
    Marking *markings = arena_alloc(arena, (count + 1) * sizeof *markings);
    for (size_t i = 0; i < count; i++)
        markings[i] = (Marking){&alignment->passages.items[i].sides[side], i + 1};
    qsort(markings, count, sizeof *markings, compare_markings);
    return markings;
}

static bool marks_before(const Pane *pane, const Excerpt *file, size_t end) {
    const TextSpan *span = pane->next->span;
    return span && span->file == file && span->start < end;
}

static void add_mark(const Pane *pane, Bytes text, bool opens) {
    size_t number = pane->next->number;
    html_add(pane->html, "<mark class=\"s%zu\">", (number - 1) % COLOURS);
    if (opens)
        html_add(pane->html,
                 "<a id=\"%s-%zu\" href=\"#%s-%zu\" data-number=\"%zu\" "
                 "aria-label=\"Passage %zu; go to its counterpart\"></a>",
                 SIDES[pane->side], number, SIDES[!pane->side], number, number, number);
    html_text(pane->html, text, PIECE_BYTES);
    html_add(pane->html, "</mark>");
}

static void add_line(Pane *pane, const Excerpt *file, size_t at, size_t end) {
    while (marks_before(pane, file, end)) {
        const TextSpan *span = pane->next->span;
        bool opens = span->start >= at;
        size_t from = opens ? span->start : at, to = span->end < end ? span->end : end;
        while (from < to && strchr(" \t", file->text.data[from]))
            from++;
        html_text(pane->html, bytes_slice(file->text, at, from), PIECE_BYTES);
        if (from < to)
            add_mark(pane, bytes_slice(file->text, from, to), opens);
        at = to;
        if (span->end > end)
            break;
        pane->next++;
    }
    html_text(pane->html, bytes_slice(file->text, at, end), PIECE_BYTES);
}

static void add_file(Pane *pane, const Excerpt *file) {
    bool in_gap = false;
    html_add(pane->html, "<h3 class=\"file\">%s</h3><table class=\"code\">", file->name);
    for (size_t at = 0, number = 1; at < file->text.size; number++) {
        const char *line_end = memchr(file->text.data + at, '\n', file->text.size - at);
        size_t end = line_end ? (size_t)(line_end - file->text.data) : file->text.size;
        bool shown = pane->lines < MOST_PLAIN_LINES ||
                     (pane->lines < MOST_LINES && marks_before(pane, file, end));
        if (shown) {
            html_add(pane->html, "\n<tr><th>%d<td>",
                     excerpt_position(pane->arena, file, (int)number).line);
            add_line(pane, file, at, end);
        } else if (!in_gap) {
            html_add(pane->html, "<tr><th>⋮<td class=\"muted\">lines left out");
        }
        pane->lines += shown;
        in_gap = !shown;
        at = end + 1;
    }
    html_add(pane->html, "</table>");
}

static void add_pane(Html *html, Arena *arena, const Pair *pair, const Alignment *alignment,
                     int side) {
    const OwnWork *work = pair->works[side];
    const char *label = work_label(arena, work);
    Pane pane = {html, arena, side, markings_of(arena, alignment, side), 0};
    html_add(html,
             "<div><h2>%s <span class=\"muted\">%s</span></h2><div class=\"card flush\">"
             "<div class=\"pane\" tabindex=\"0\" role=\"group\" aria-label=\"Code of %s\">",
             label, work_is_outsider(work) ? "not of this class" : work->name, label);
    VEC_EACH (file, &alignment->files[side])
        add_file(&pane, file);
    html_add(html, "</div></div></div>\n");
}

static void add_passages(Html *html, Arena *arena, const Pair *pair, const Alignment *alignment) {
    html_add(html, "<section><h2>Passages</h2>");
    begin_table(html, "Passages");
    html_add(html,
             "<table><thead><tr><th class=\"place\">#<th>%s<th>%s<th class=\"num\">tokens"
             "</thead><tbody>",
             work_label(arena, pair->works[0]), work_label(arena, pair->works[1]));
    for (size_t i = 0; i < alignment->passages.count; i++) {
        const Passage *passage = &alignment->passages.items[i];
        html_add(html, "<tr><th>%zu", i + 1);
        for (int side = 0; side < 2; side++) {
            const TextSpan *span = &passage->sides[side];
            html_add(html, "<td><a href=\"#%s-%zu\">%s:%d–%d</a>", SIDES[side], i + 1,
                     span->first.file, span->first.line, span->last.line);
        }
        html_add(html, "<td class=\"num\">%zu", passage->tokens);
    }
    end_table(html);
    html_add(html, "</section>");
}

static void add_tiles(Html *html, Arena *arena, const Ranking *ranking, const Pair *pair) {
    html_add(html, "<div class=\"tiles\">");
    for (int side = 0; side < 2; side++)
        html_add(html, "<div class=\"tile\"><b>%d%%</b><span>of %s is also in %s</span></div>",
                 pair->percents[side], pair->works[side]->id, pair->works[!side]->id);
    html_add(html,
             "<div class=\"tile\"><b>%zu</b><span>fingerprints in common</span></div>"
             "<div class=\"tile\"><b>%d%%</b><span>for the median pair of %s</span></div></div>",
             pair->prints, ranking->median_percent, counted(arena, ranking->compared, "hand-in"));
}

static void add_comparison(Html *html, Arena *arena, const Ranking *ranking, const Pair *pair,
                           const Alignment *alignment) {
    add_tiles(html, arena, ranking, pair);
    html_add(
        html,
        "<p class=\"muted\">Marked passages have the same tokens, whatever their names, "
        "literals, comments and layout. Given code, and what most of the class shares, "
        "is marked only where it borders on them. A passage's number leads to its counterpart.</p>"
        "<section class=\"pair\">");
    for (int side = 0; side < 2; side++)
        add_pane(html, arena, pair, alignment, side);
    html_add(html, "</section>");
    add_passages(html, arena, pair, alignment);
}

void pair_page_write(Html *html, Arena *arena, const Ranking *ranking, const Pair *pair,
                     const Alignment *alignment) {
    html_add(html,
             "<header class=\"top\"><div><p class=\"kicker\"><a href=\"../" REPORT_INDEX
             "\">Similarity · %s</a></p><h1>%s and %s</h1><p class=\"lede\">%s</p></div></header>"
             "<main><p class=\"note\">" SIMILARITY_CAUTION "</p>",
             ranking->corpus->task->name, work_label(arena, pair->works[0]),
             work_label(arena, pair->works[1]), pair_remark(arena, pair));
    add_comparison(html, arena, ranking, pair, alignment);
    html_add(html, "</main><footer>For staff only: this page shows the work of two.</footer>");
}

void pair_part_write(Html *html, Arena *arena, const Ranking *ranking, const Pair *pair,
                     const Alignment *alignment) {
    html_add(html,
             "<h2>%s and %s</h2><p class=\"facts lede\"><a href=\"../" REPORT_INDEX
             "\">All pairs</a> <span>%s</span></p><p class=\"note\">" SIMILARITY_CAUTION "</p>",
             work_label(arena, pair->works[0]), work_label(arena, pair->works[1]),
             pair_remark(arena, pair));
    add_comparison(html, arena, ranking, pair, alignment);
}
