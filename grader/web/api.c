// The JSON API. docs/api.md describes it.
#include "web/routes.h"
#include "web/sending.h"

#include "base/clock.h"
#include "model/codec.h"

bool api_tasks(Exchange *exchange, Error *error) {
    Agenda agenda;
    if (!app_agenda(&agenda, &exchange->visit, error))
        return false;
    json_t *reply = json_object(), *tasks = json_put_array(reply, "tasks");
    VEC_EACH (card, &agenda.cards) {
        if (card->opens > clock_unix_time())
            continue;
        json_t *task = json_object();
        json_put_text(task, "name", card->task->name);
        json_put_text(task, "title", card->task->title);
        json_put_time(task, "opens", card->opens);
        json_put_time(task, "due", card->due);
        json_put_time(task, "closes", card->closes);
        json_array_append_new(tasks, task);
    }
    reply_json(exchange, 200, reply);
    return true;
}

static json_t *receipt_of(const Submission *submission) {
    json_t *json = json_object();
    json_put_text(json, "id", submission->id);
    json_put_text(json, "task", submission->task);
    json_put_bool(json, "trial", submission->is_trial);
    json_put_time(json, "received", submission->received);
    return json;
}

bool api_submit(Exchange *exchange, Error *error) {
    Submission submission;
    if (!sending_submit(&submission, exchange, error))
        return false;
    reply_header(exchange, "Location", "%s/api/v1/submissions/%s", exchange->options->prefix,
                 submission.id);
    reply_json(exchange, 201, receipt_of(&submission));
    return true;
}

bool api_submission(Exchange *exchange, Error *error) {
    SubmissionView view;
    size_t place;
    if (!app_submission(&view, &exchange->visit, exchange->steps.items[0], error) ||
        !sending_place(&place, exchange, &view.submission, error))
        return false;
    json_t *reply = receipt_of(&view.submission);
    json_put_text(reply, "state", submission_state_name(view.submission.state));
    json_put_integer(reply, "place", (int64_t)place);
    json_put_bool(reply, "visible_done", view.submission.has_visible);
    json_put_bool(reply, "counts", view.counts);
    json_object_set_new(reply, "result",
                        view.has_view ? grade_to_json(&view.view.grade) : json_null());
    reply_json(exchange, 200, reply);
    return true;
}

bool api_events(Exchange *exchange, Error *error) {
    SubmissionView view;
    if (!app_submission(&view, &exchange->visit, exchange->steps.items[0], error))
        return false;
    exchange->listens_to = view.submission.number;
    // Or nginx would keep the events until the stream ends.
    reply_header(exchange, "X-Accel-Buffering", "no");
    reply_as(exchange, 200, "text/event-stream");
    return true;
}

bool serve_health(Exchange *exchange, Error *error) {
    (void)error;
    bool is_healthy = site_is_healthy(exchange->visit.site);
    reply_json(exchange, is_healthy ? 200 : 503, json_pack("{sb}", "ok", is_healthy));
    return true;
}
