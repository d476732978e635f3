// A task's pages: the statement with the desk, the grade and the leaderboard.
#include "web/pages/desk.h"
#include "web/pages/result.h"
#include "web/routes.h"

#include <string.h>

static void add_brief(Html *html, Exchange *exchange, const TaskDesk *desk) {
    SCOPED(html_dispose) Html title = {0};
    const Task *task = desk->card.task;
    html_add(&title, "<h3>%s</h3>", task->title);
    html_add(html,
             "<section class=\"card brief\" tabindex=\"0\" aria-labelledby=\"brief\"><div "
             "class=\"file\">"
             "<h2 id=\"brief\">The task</h2><a class=\"to-desk\" href=\"#desk\">To your work</a>"
             "<a href=\"%s\">Download the kit</a></div><div class=\"statement%s\">",
             link_to_task(exchange, task->name, "/kit"),
             string_starts_with(desk->statement, buf_text(&title.markup)) ? " titled" : "");
    buf_add_text(&html->markup, desk->statement);
    if (!desk->statement[0])
        html_add(html, "<p class=\"muted\">This task has no statement here.</p>");
    html_add(html, "</div></section>");
}

bool page_task(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    SubmissionView newest;
    TaskDesk desk;
    if (!app_task_desk(&desk, &exchange->visit, exchange->steps.items[0], error))
        return false;
    add_task_header(&html, exchange, &desk.card);
    html_add(&html, "<div class=\"bench\">");
    add_brief(&html, exchange, &desk);
    html_add(&html, "<div>");
    add_desk(&html, exchange, &desk);
    if (!desk.newest)
        html_add(&html, "<div id=\"result\" data-live></div>");
    else if (!add_result(&newest, &html, exchange, desk.newest, error))
        return false;
    html_add(&html, "</div></div>");
    frame_reply(
        exchange,
        &(Frame){.title = desk.card.task->title,
                 .has_editor = true,
                 .has_formulas = strstr(desk.statement, "<span class=\"formula\">") != NULL},
        &html);
    return true;
}

bool page_grade(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    TaskCard card;
    if (!add_header_of(&card, &html, exchange, task, error))
        return false;
    html_add(&html, "<div id=\"grade\" data-live>");
    if (card.is_waiting)
        html_add(&html,
                 "<p class=\"empty\">Your hand-in is being graded. <a href=\"%s\">Follow it in the "
                 "history</a>.</p>",
                 link_to_task(exchange, task, "/history"));
    else if (!card.has_work)
        html_add(&html, "<p class=\"empty\">Nothing has been handed in. Trials do not count.</p>");
    else if (!app_grade_detail(&html, &exchange->visit, task, error))
        return false;
    html_add(&html, "</div>");
    frame_reply(
        exchange,
        &(Frame){.title = title_in_task(exchange, &card, "Grade"), .is_polled = card.is_waiting},
        &html);
    return true;
}

bool page_leaderboard(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    SCOPED(html_dispose) Html board = {0};
    const char *task = exchange->steps.items[0], *alias;
    TaskCard card;
    if (!add_header_of(&card, &html, exchange, task, error) ||
        !app_leaderboard(&board, &alias, &exchange->visit, task, error))
        return false;
    html_add(&html,
             "<p class=\"muted\">Programs that were right in every timed run, fastest first.");
    if (alias)
        html_add(&html, " Your alias is <b>%s</b>.", alias);
    html_add(&html, "</p>");
    html_append(&html, &board);
    frame_reply(
        exchange,
        &(Frame){.title = title_in_task(exchange, &card, "Leaderboard"), .has_tables = true},
        &html);
    return true;
}
