// Sending a submission from the form, and the pages about one.
#include "web/pages/frame.h"
#include "web/routes.h"
#include "web/sending.h"

bool post_submission(Exchange *exchange, Error *error) {
    Submission submission;
    if (!sending_submit(&submission, exchange, error))
        return false;
    reply_redirect(exchange, arena_format(&exchange->arena, "/submissions/%s", submission.id));
    return true;
}

static bool add_result(Html *html, Exchange *exchange, Error *error) {
    const char *id = exchange->steps.items[0];
    SubmissionView view;
    size_t place;
    if (!app_submission(&view, &exchange->visit, id, error) ||
        !sending_place(&place, exchange, &view.submission, error))
        return false;
    html_add(html, "<p>Receipt %s, ", view.submission.id);
    add_time(html, exchange, view.submission.received);
    html_add(html, ": %s</p>", submission_state_name(view.submission.state));
    if (place)
        html_add(html, "<p>Place %zu in the queue</p>", place);
    return app_submission_detail(html, &exchange->visit, id, error);
}

bool page_submission(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    if (!add_result(&html, exchange, error))
        return false;
    frame_reply(exchange, 200, "Submission", &html);
    return true;
}

bool part_of_submission(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    if (!add_result(&html, exchange, error))
        return false;
    buf_add(&exchange->reply, buf_bytes(&html.markup));
    reply_as(exchange, 200, "text/html; charset=utf-8");
    return true;
}

bool page_changes(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    FileChanges changes;
    Submission earlier;
    if (!app_submission_changes(&changes, &earlier, &exchange->visit, exchange->steps.items[0],
                                error))
        return false;
    html_add(&html, "<main><h1>Changes</h1>");
    VEC_EACH (change, &changes)
        html_add(&html, "<h2>%s</h2><pre>%s</pre>", change->name, change->lines);
    html_add(&html, "</main>");
    frame_reply(exchange, 200, "Changes", &html);
    return true;
}
