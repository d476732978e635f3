// The list of tasks.
#include "app/site_student.h"
#include "reports/terminal.h"
#include "web/pages/frame.h"
#include "web/routes.h"

bool page_home(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    Arena *arena = &exchange->arena;
    Agenda agenda;
    if (!app_agenda(&agenda, &exchange->visit, error))
        return false;
    html_add(&html, "<main><h1>Tasks</h1>");
    if (agenda.late_days)
        html_add(&html, "<p>%d of %d late days left</p>", agenda.late_days_left, agenda.late_days);
    VEC_EACH (card, &agenda.cards) {
        html_add(&html, "<section class=\"card\"><h2><a href=\"%s\">%s</a></h2><p>",
                 link_to(exchange, "/tasks/%s", url_step(arena, card->task->name)),
                 card->task->title);
        if (card->due)
            add_time(&html, exchange, card->due);
        html_add(&html, " %s</p></section>",
                 card->has_work ? score_text(arena, &card->view.grade) : "nothing handed in");
    }
    html_add(&html, "</main>");
    frame_reply(exchange, 200, "Tasks", &html);
    return true;
}
