// What staff see: the classes with their holds, the queue, and the report's pages.
#include "app/site_staff.h"
#include "web/pages/frame.h"
#include "web/routes.h"

static void add_class(Html *html, Exchange *exchange, const ClassSummary *class) {
    html_add(
        html, "<h2><a href=\"%s\">%s</a></h2>",
        link_to(exchange, "/staff/tasks/%s/index.html", url_step(&exchange->arena, class->task)),
        class->task);
    if (class->outage)
        html_add(html, "<p class=\"note bad\">%s</p>", class->outage);
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (class->table.holds.kinds[kind].students)
            html_add(html, "<p>%zu held (%s): %s</p>", class->table.holds.kinds[kind].students,
                     hold_kind_name(kind), hold_kind_summary(kind));
}

bool page_dashboard(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    Dashboard dashboard;
    if (!app_dashboard(&dashboard, &exchange->visit, error))
        return false;
    html_add(&html, "<main><h1>Staff</h1>");
    if (dashboard.fault)
        html_add(&html, "<pre>%s</pre>", dashboard.fault);
    if (dashboard.cluster_trouble)
        html_add(&html, "<pre>%s</pre>", dashboard.cluster_trouble);
    VEC_EACH (class, &dashboard.classes)
        add_class(&html, exchange, class);
    html_add(&html, "<h2>Queue</h2>");
    VEC_EACH (waiting, &dashboard.queue)
        html_add(&html, "<p>%s %s %s</p>", waiting->submission.student, waiting->submission.task,
                 submission_state_name(waiting->submission.state));
    html_add(&html, "</main>");
    frame_reply(exchange, 200, "Staff", &html);
    return true;
}

bool page_of_report(Exchange *exchange, Error *error) {
    if (!app_report_page(&exchange->reply, &exchange->visit, exchange->steps.items[0],
                         exchange->steps.items[1], error))
        return false;
    frame_reply_report(exchange);
    return true;
}
