// A task's page, with the editor and the history.
#include "web/pages/frame.h"
#include "web/routes.h"
#include "web/sending.h"

static void add_form(Html *html, Exchange *exchange, const TaskDesk *desk) {
    html_add(html, "<form method=\"post\" enctype=\"multipart/form-data\" action=\"%s\">",
             link_to(exchange, "/tasks/%s/submissions",
                     url_step(&exchange->arena, desk->card.task->name)));
    add_form_token(html, exchange);
    VEC_EACH (file, &desk->files)
        html_add(html,
                 "<pre>%s</pre><textarea aria-label=\"%s\" name=\"" SOURCE_FIELD
                 "%s\">\n%s</textarea><pre>%s</pre>",
                 file->head, file->name, file->name, file->text, file->foot);
    html_add(html, "<input type=\"file\" name=\"file\" multiple aria-label=\"Files\"><button "
                   "name=\"trial\" value=\"1\">Try it</button> <button>Hand in</button></form>");
}

bool page_task(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    TaskDesk desk;
    if (!app_task_desk(&desk, &exchange->visit, exchange->steps.items[0], error))
        return false;
    html_add(&html, "<main><h1>%s</h1><div class=\"statement\">", desk.card.task->title);
    buf_add_text(&html.markup, desk.statement);
    html_add(&html, "</div>");
    add_form(&html, exchange, &desk);
    VEC_EACH (view, &desk.history) {
        html_add(&html, "<p><a href=\"%s\">",
                 link_to(exchange, "/submissions/%s", view->submission.id));
        add_time(&html, exchange, view->submission.received);
        html_add(&html, "</a>%s</p>", view->counts ? " counts" : "");
    }
    html_add(&html, "</main>");
    frame_reply(exchange, 200, desk.card.task->title, &html);
    return true;
}

bool page_grade(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    if (!app_grade_detail(&html, &exchange->visit, exchange->steps.items[0], error))
        return false;
    frame_reply(exchange, 200, "Your grade", &html);
    return true;
}

bool page_leaderboard(Exchange *exchange, Error *error) {
    if (!app_leaderboard(&exchange->reply, &exchange->visit, exchange->steps.items[0], error))
        return false;
    frame_reply_report(exchange);
    return true;
}
