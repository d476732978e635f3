// Sending a submission from the form, and its page.
#include "web/pages/result.h"
#include "web/routes.h"
#include "web/sending.h"

bool post_submission(Exchange *exchange, Error *error) {
    Submission submission;
    if (!sending_submit(&submission, exchange, error))
        return false;
    reply_redirect(exchange, arena_format(&exchange->arena, "/submissions/%s", submission.id));
    return true;
}

bool page_submission(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    SCOPED(html_dispose) Html result = {0};
    SubmissionView view;
    TaskCard card;
    if (!add_result(&view, &result, exchange, exchange->steps.items[0], error) ||
        !add_header_of(&card, &html, exchange, view.submission.task, error))
        return false;
    html_append(&html, &result);
    frame_reply(exchange,
                &(Frame){.title = title_in_task(exchange, &card, submission_kind(&view.submission)),
                         .is_waiting = view.submission.state != SUBMISSION_DONE},
                &html);
    return true;
}

bool part_of_submission(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    SubmissionView view;
    if (!add_result(&view, &html, exchange, exchange->steps.items[0], error))
        return false;
    buf_add(&exchange->reply, buf_bytes(&html.markup));
    reply_as(exchange, 200, "text/html; charset=utf-8");
    return true;
}
