// For staff: which scores have reached the learning platform, and which have not.
#include "app/site_platform.h"
#include "web/pages/frame.h"
#include "web/routes.h"

static void add_score(Html *html, const OutstandingScore *score) {
    html_add(html, "<tr><th scope=\"row\"><bdi>%s</bdi>", score->name[0] ? score->name : score->id);
    if (score->name[0])
        html_add(html, " <bdi class=\"muted\">%s</bdi>", score->id);
    html_add(html, "</th><td class=\"num wide\">");
    if (score->has_score)
        html_add(html, "%g", score->score);
    html_add(html, "</td><td><span class=\"badge %s\">%s</span></td><td>%s",
             score->standing == SCORE_FAILED ? "bad" : "pending",
             score_standing_name(score->standing), score_standing_text(score->standing));
    if (score->has_earlier)
        html_add(html, " It was sent %g before.", score->earlier);
    if (score->trouble)
        html_add(html, "<br><code>%s</code>", score->trouble);
    html_add(html, "</td></tr>");
}

static void add_outstanding(Html *html, Arena *arena, const ColumnStatus *column) {
    const char *title = arena_format(arena, "Not arrived: %s", column->task);
    html_add(html, "<section><h2>%s</h2>", title);
    begin_table(html, title);
    html_add(html,
             "<table><thead><tr><th scope=\"col\">Student</th><th scope=\"col\" class=\"num wide\">"
             "Score</th><th scope=\"col\">State</th><th scope=\"col\">What happens</th></tr>"
             "</thead><tbody>");
    VEC_EACH (score, &column->outstanding)
        add_score(html, score);
    end_table(html);
    html_add(html, "</section>");
}

static void add_column(Html *html, Exchange *exchange, const ColumnStatus *column) {
    html_add(html, "<tr><th scope=\"row\"><a href=\"%s\">%s</a></th>",
             link_to_class(exchange, column->task), column->task);
    if (column->has_column)
        html_add(html,
                 "<td class=\"num\">%zu <span class=\"muted\">/ %zu</span></td>"
                 "<td class=\"num wide\">%zu</td><td class=\"num\">%zu</td></tr>",
                 column->arrived, column->students, column->unreleased,
                 column->students - column->arrived - column->unreleased);
    else
        html_add(html, "<td colspan=\"3\" class=\"muted\">No link with a grade is known. Add one, "
                       "and open it once.</td></tr>");
}

static void add_columns(Html *html, Exchange *exchange, const PlatformStatus *status) {
    html_add(html, "<section><h2>Scores</h2>");
    begin_table(html, "Scores");
    html_add(html,
             "<table><thead><tr><th scope=\"col\">Task</th><th scope=\"col\" class=\"num\">"
             "Arrived</th><th scope=\"col\" class=\"num wide\">Not released</th><th scope=\"col\" "
             "class=\"num\">Not arrived</th></tr></thead><tbody>");
    VEC_EACH (column, &status->columns)
        add_column(html, exchange, column);
    end_table(html);
    html_add(html, "</section>");
    VEC_EACH (column, &status->columns)
        if (column->outstanding.count)
            add_outstanding(html, &exchange->arena, column);
}

static void add_people(Html *html, Arena *arena, const PlatformStatus *status) {
    if (status->trouble)
        html_add(html, "<p class=\"note bad\"><b>Its lists cannot be read.</b> %s</p>",
                 status->trouble);
    html_add(html, "<div class=\"tiles\">");
    add_tile(html, "", arena_format(arena, "%zu", status->students), "students");
    add_tile(html, "", arena_format(arena, "%zu", status->staff), "on the staff");
    html_add(html, "</div>");
    if (!status->unmatched.count)
        return;
    html_add(html, "<section><h2>In no roster</h2><ul class=\"card\">");
    VEC_EACH (who, &status->unmatched)
        html_add(html, "<li><bdi>%s</bdi></li>", *who);
    html_add(html, "</ul></section>");
}

bool page_platform(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    PlatformStatus status;
    if (!site_platform_status(&status, &exchange->visit, error))
        return false;
    html_add(&html,
             "<div class=\"top\"><div><h1>%s</h1><p class=\"lede\"><a href=\"%s\">%s</a></p></div>"
             "<form method=\"post\">",
             status.name, status.course, status.course);
    add_form_token(&html, exchange);
    html_add(&html, "<button class=\"button\">Read and send again now</button></form></div>"
                    "<div id=\"platform\" data-live>");
    if (!status.has_launched)
        html_add(&html, "<p class=\"empty\">Nobody has opened the tool from that course yet.</p>");
    else
        add_people(&html, &exchange->arena, &status);
    if (status.columns.count)
        add_columns(&html, exchange, &status);
    html_add(&html, "</div>");
    frame_reply(exchange, &(Frame){.title = status.name, .is_polled = true}, &html);
    return true;
}

bool post_platform(Exchange *exchange, Error *error) {
    if (!site_platform_retry(&exchange->visit, error))
        return false;
    reply_redirect(exchange, "/staff/platform");
    return true;
}
