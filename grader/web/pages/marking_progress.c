// A task's hand-ins, and how far each marker has come.
#include "web/pages/marking.h"
#include "web/routes.h"

static void add_counts(Html *html, Arena *arena, const MarkingProgress *progress) {
    static const char *const tones[] = {"", "own", "part", "good"};
    html_add(html, "<div class=\"tiles\">");
    for (MarkingState state = 0; state < MARKING_STATE_COUNT; state++)
        add_tile(html, progress->states[state] ? tones[state] : "",
                 arena_format(arena, "%zu", progress->states[state]), marking_state_name(state));
    html_add(html, "</div>");
}

static void add_actions(Html *html, Exchange *exchange, const MarkingProgress *progress) {
    const HandInProgress *first = NULL;
    VEC_EACH (hand_in, &progress->hand_ins)
        first = first || hand_in->state == MARKING_DONE ? first : hand_in;
    html_add(html, "<p class=\"actions\">");
    if (first)
        html_add(html, "<a class=\"button primary\" href=\"%s\">Mark the next</a>",
                 link_to(exchange, "%s", marking_path(exchange, first->who.key, "")));
    html_add(html, "<a class=\"button\" href=\"%s\">Reusable deductions</a>",
             link_to(exchange, "/staff/deductions/%s",
                     url_escaped(&exchange->arena, exchange->steps.items[0])));
    if (progress->is_anonymous)
        html_add(html, "<span class=\"muted\">Names are hidden while you mark.</span>");
    html_add(html, "</p>");
}

static void add_marker(Html *html, Arena *arena, const MarkerProgress *marker) {
    html_add(html, "<tr><th scope=\"row\"><bdi>%s</bdi></th><td class=\"share\">", marker->name);
    if (marker->given) {
        html_add(html, "%zu of %zu", marker->given_done, marker->given);
        add_meter(html, (double)marker->given_done / (double)marker->given, "good");
    }
    html_add(html,
             "</td><td class=\"num\">%zu</td><td class=\"num wide\">%zu</td><td class=\"num "
             "wide\">%s</td></tr>",
             marker->hand_ins, marker->comments,
             marker->hand_ins ? rough_points(arena, marker->points / (double)marker->hand_ins)
                              : "–");
}

static void add_markers(Html *html, Arena *arena, const MarkingProgress *progress) {
    if (!progress->markers.count)
        return;
    html_add(html, "<section id=\"markers\"><h2>Markers</h2>");
    begin_table(html, "Progress by marker");
    html_add(html, "<table><thead><tr><th scope=\"col\">Marker</th><th scope=\"col\">Marked, of "
                   "theirs</th><th scope=\"col\" class=\"num\">Worked on</th><th scope=\"col\" "
                   "class=\"num wide\">Comments</th><th scope=\"col\" class=\"num wide\">Mean "
                   "points given</th></tr></thead><tbody>");
    VEC_EACH (marker, &progress->markers)
        add_marker(html, arena, marker);
    end_table(html);
    html_add(html, "</section>");
}

static void add_hand_in(Html *html, Exchange *exchange, const HandInProgress *hand_in) {
    SCOPED(buf_dispose) Buf markers = {0};
    strings_join(&markers, &hand_in->markers, ", ");
    html_add(html, "<tr data-tags=\"state-%d\"><th scope=\"row\"><a href=\"%s\">",
             (int)hand_in->state,
             link_to(exchange, "%s", marking_path(exchange, hand_in->who.key, "")));
    add_marked(html, &hand_in->who);
    html_add(html, "</a></th><td>");
    add_marking_state(html, hand_in->state);
    html_add(html, "</td><td>");
    add_verdict(html, hand_in->verdict);
    html_add(html,
             "</td><td class=\"num wide\">%zu</td><td class=\"wide\"><bdi>%s</bdi></td></tr>\n",
             hand_in->comments, buf_text(&markers));
}

static void add_hand_ins(Html *html, Exchange *exchange, const MarkingProgress *progress) {
    bool is_assistant = exchange->visit.person.role == AS_ASSISTANT;
    html_add(html, "<section><h2>%s</h2>", is_assistant ? "Your hand-ins" : "Hand-ins");
    if (!progress->hand_ins.count) {
        html_add(html, "<p class=\"empty\">%s</p></section>",
                 is_assistant ? "No student who was given to you has handed in."
                              : "Nothing has been handed in.");
        return;
    }
    html_add(html, "<div data-filters=\"hand-ins\" hidden><input type=\"search\" "
                   "placeholder=\"Search\" aria-label=\"Search\"><select aria-label=\"State\">"
                   "<option value=\"\">All</option>");
    for (MarkingState state = 0; state < MARKING_STATE_COUNT; state++)
        html_add(html, "<option value=\"state-%d\">%s</option>", (int)state,
                 marking_state_name(state));
    html_add(html, "</select><output></output></div>");
    begin_table(html, "List of hand-ins");
    html_add(html, "<table id=\"hand-ins\" data-sortable><thead><tr><th scope=\"col\">Hand-in</th>"
                   "<th scope=\"col\">Marking</th><th scope=\"col\">Tests</th><th scope=\"col\" "
                   "class=\"num wide\">Comments</th><th scope=\"col\" "
                   "class=\"wide\">By</th></tr></thead><tbody>");
    VEC_EACH (hand_in, &progress->hand_ins)
        add_hand_in(html, exchange, hand_in);
    end_table(html);
    html_add(html, "</section>");
}

bool page_marking_progress(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    TaskCard card;
    MarkingProgress progress;
    if (!add_header_of(&card, &html, exchange, task, error) ||
        !app_site_marking_progress(&progress, &exchange->visit, task, error))
        return false;
    add_counts(&html, &exchange->arena, &progress);
    add_actions(&html, exchange, &progress);
    add_markers(&html, &exchange->arena, &progress);
    add_hand_ins(&html, exchange, &progress);
    reply_marking_page(exchange, title_in_task(exchange, &card, "Marking"), NULL, &html);
    return true;
}
