#include "web/sending.h"

#include "app/site_queue.h"
#include "base/text.h"

#include <limits.h>

static void add_file(SentFiles *files, Arena *arena, const char *name, const Field *field) {
    char *path = arena_strdup(arena, name);
    for (char *at = path; (at = strchr(at, '\\'));)
        *at = '/';
    while (string_starts_with(path, "./"))
        path += strlen("./");
    *VEC_ADD(arena, files) = (SentFile){path, {buf_text(&field->content), field->content.size}};
}

// A form whose chooser was left alone sends one file without a name.
static SentFiles files_of(Exchange *exchange) {
    SentFiles chosen = {0}, typed = {0};
    VEC_EACH (field, &exchange->fields) {
        if (string_equal(field->name, "file") && field->file_name && field->file_name[0])
            add_file(&chosen, &exchange->arena, field->file_name, field);
        if (!string_starts_with(field->name, SOURCE_FIELD))
            continue;
        // A browser sends each line end of a text area as CRLF.
        text_normalize_line_ends(&field->content);
        add_file(&typed, &exchange->arena, field->name + strlen(SOURCE_FIELD), field);
    }
    return chosen.count ? chosen : typed;
}

// A slip here must not turn a trial into a hand-in.
static bool read_trial(bool *out, const Exchange *exchange, Error *error) {
    const char *value = pairs_find(&exchange->query, "trial");
    value = value ? value : exchange_field(exchange, "trial");
    *out = string_equal(value, "1") || string_equal(value, "true");
    return *out || !value || string_equal(value, "0") || string_equal(value, "false") ||
           fail_input(error, "\"trial\" takes 1 or 0");
}

static bool read_own_run(OwnRun *out, Exchange *exchange, Error *error) {
    VEC_EACH (field, &exchange->fields)
        if (string_equal(field->name, "stdin") && !exchange_is_for_api(exchange))
            text_normalize_line_ends(&field->content);
    const char *ranks = exchange_field(exchange, "ranks");
    int64_t count = 0;
    if (ranks && !(parse_integer(&count, ranks) && count > 0 && count <= INT_MAX))
        return fail_input(error, "\"ranks\" takes a whole number from 1");
    *out =
        (OwnRun){exchange_field(exchange, "args"), exchange_field(exchange, "stdin"), (int)count};
    return true;
}

bool sending_submit(Submission *out, Exchange *exchange, Error *error) {
    const char *key = exchange_header(exchange, "Idempotency-Key");
    SubmitOptions options = {.task = exchange->steps.items[0],
                             .files = files_of(exchange),
                             .received = exchange->received,
                             .key = key ? key : exchange_field(exchange, "key")};
    int64_t retry_at = 0;
    // A form sends the fields of an own run with each of its buttons.
    if (!read_trial(&options.is_trial, exchange, error) ||
        ((exchange_field(exchange, OWN_RUN_BUTTON) || exchange_is_for_api(exchange)) &&
         !read_own_run(&options.own_run, exchange, error)))
        return false;
    if (app_submit(out, &retry_at, &exchange->visit, &options, error))
        return true;
    if (error->kind == ERROR_BUSY)
        reply_header(exchange, "Retry-After", "%lld",
                     (long long)(retry_at > options.received ? retry_at - options.received : 1));
    return false;
}

bool sending_place(size_t *out, Exchange *exchange, const Submission *submission, Error *error) {
    WaitingList queue = {0};
    if (submission->state == SUBMISSION_QUEUED && !site_read_queue(&queue, &exchange->visit, error))
        return false;
    const Waiting *waiting = waiting_find(&queue, submission->number);
    *out = waiting ? waiting->place : 0;
    return true;
}
