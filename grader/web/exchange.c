#include "web/exchange.h"

#include "web/pages/frame.h"

#include <glib.h>
#include <strings.h>

void exchange_dispose(Exchange *exchange) {
    VEC_EACH (field, &exchange->fields)
        buf_dispose(&field->content);
    buf_dispose(&exchange->body);
    buf_dispose(&exchange->reply);
    arena_dispose(&exchange->arena);
    *exchange = (Exchange){0};
}

const char *exchange_header(const Exchange *exchange, const char *name) {
    const char *value = NULL;
    VEC_EACH (header, &exchange->headers)
        if (strcasecmp(header->name, name) == 0)
            value = header->value;
    return value;
}

const char *pairs_find(const Pairs *pairs, const char *name) {
    VEC_EACH (pair, pairs)
        if (string_equal(pair->name, name))
            return pair->value;
    return NULL;
}

const char *exchange_field(const Exchange *exchange, const char *name) {
    VEC_EACH (field, &exchange->fields)
        if (string_equal(field->name, name) && field->content.size)
            return buf_text(&field->content);
    return NULL;
}

bool exchange_is_for_api(const Exchange *exchange) {
    return string_starts_with(exchange->path, "/api/");
}

void reply_header(Exchange *exchange, const char *name, const char *format, ...) {
    Buf value = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&value, format, arguments);
    va_end(arguments);
    *VEC_ADD(&exchange->arena, &exchange->reply_headers) =
        (Pair){name, buf_finish(&value, &exchange->arena)};
}

void reply_as(Exchange *exchange, unsigned status, const char *type) {
    exchange->status = status;
    exchange->reply_type = arena_strdup(&exchange->arena, type);
}

void reply_json(Exchange *exchange, unsigned status, json_t *value) {
    json_write(&exchange->reply, value, JSON_COMPACT);
    buf_add_char(&exchange->reply, '\n');
    json_decref(value);
    reply_as(exchange, status, "application/json");
}

void reply_zip(Exchange *exchange, const char *name) {
    name = url_escaped(&exchange->arena, name);
    reply_header(exchange, "Content-Disposition",
                 "attachment; filename=\"%s.zip\"; filename*=UTF-8''%s.zip", name, name);
    reply_as(exchange, 200, "application/zip");
}

void reply_redirect(Exchange *exchange, const char *path) {
    exchange->status = 303;
    reply_header(exchange, "Location", "%s%s", exchange->options->prefix, path);
}

void reply_refusal(Exchange *exchange, unsigned status, const char *format, ...) {
    SCOPED(buf_dispose) Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    buf_resize(&exchange->reply, 0);
    exchange->listens_to = 0;
    if (exchange_is_for_api(exchange))
        reply_json(exchange, status, json_pack("{so}", "error", json_text(buf_text(&text))));
    else
        frame_reply_refusal(exchange, status, buf_text(&text));
}

unsigned status_of_error(const Error *error) {
    static const unsigned statuses[] = {[ERROR_SYSTEM] = 503,
                                        [ERROR_INPUT] = 400,
                                        [ERROR_NOT_FOUND] = 404,
                                        [ERROR_BUSY] = 429,
                                        [ERROR_FORBIDDEN] = 403};
    return statuses[error->kind];
}

void reply_error(Exchange *exchange, const Error *error) {
    if (error->kind != ERROR_SYSTEM) {
        reply_refusal(exchange, status_of_error(error), "%s", error_text(error));
        return;
    }
    notify(exchange->options->notices, "a request failed: %s", error_text(error));
    reply_header(exchange, "Retry-After", "5");
    reply_refusal(exchange, 503,
                  "the server has a fault of its own%s; try again in a "
                  "moment, and tell the staff if it lasts",
                  string_equal(exchange->method, "POST") ? ", and nothing was stored" : "");
}
