// The list of tasks.
#include "web/pages/card.h"
#include "web/routes.h"

static void add_task(Html *html, Exchange *exchange, const TaskCard *card) {
    const Task *task = card->task;
    const Grade *grade = &card->view.grade;
    html_add(html, "<li class=\"card task\"><div><h3><a href=\"%s\">%s</a></h3>",
             link_to_task(exchange, task->name, ""), task->title);
    if (task->topic)
        html_add(html, "<p class=\"sentence\">%s</p>", task->topic);
    html_add(html, "<p class=\"muted facts\">");
    add_dates(html, exchange, card);
    html_add(html, "</p></div><p class=\"standing\">");
    add_card_standing(html, exchange, card);
    html_add(html, "</p>");
    if (card->has_work && !card->is_waiting && grade_has_score(grade) && grade->max_score > 0)
        add_meter(html, grade->earned / grade->max_score,
                  grade->earned >= grade->max_score ? "good" : "own");
    html_add(html, "</li>");
}

static void add_tasks(Html *html, Exchange *exchange, const Agenda *agenda, bool closed) {
    size_t count = 0;
    VEC_EACH (card, &agenda->cards) {
        if (card->is_closed != closed)
            continue;
        if (!count++)
            html_add(html, "<section><h2 class=\"%s\">%s</h2><ul class=\"tasks\">",
                     closed ? "" : "unseen", closed ? "Closed" : "Open");
        add_task(html, exchange, card);
    }
    if (count)
        html_add(html, "</ul></section>");
}

static void add_late_days(Html *html, Exchange *exchange, const Agenda *agenda) {
    if (agenda->late_days && !person_is_staff(&exchange->visit.person))
        html_add(html,
                 "<p class=\"standing\"><span class=\"points\"><b>%d</b> of %s left</span></p>",
                 agenda->late_days_left,
                 counted(&exchange->arena, (size_t)agenda->late_days, "late day"));
}

bool page_home(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    Agenda agenda;
    Frame frame = {.title = "Tasks"};
    if (!app_agenda(&agenda, &exchange->visit, error))
        return false;
    html_add(&html, "<div id=\"agenda\" data-live><div class=\"top\"><h1>Tasks</h1>");
    add_late_days(&html, exchange, &agenda);
    html_add(&html, "</div>");
    add_tasks(&html, exchange, &agenda, false);
    add_tasks(&html, exchange, &agenda, true);
    if (!agenda.cards.count)
        html_add(&html,
                 "<p class=\"empty\">No task has opened yet. Each appears here when it does.</p>");
    html_add(&html, "</div>");
    VEC_EACH (card, &agenda.cards)
        frame.is_polled = frame.is_polled || card->is_waiting;
    frame_reply(exchange, &frame, &html);
    return true;
}
