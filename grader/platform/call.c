#include "platform/call.h"

#include "base/text.h"
#include "base/units.h"
#include "base/url.h"
#include "transfer/transfer.h"

#include <glib.h>

enum { CONNECTING_SECONDS = 10, MOST_SECONDS = 30, LARGEST_REPLY = 16 * MIB };

typedef struct {
    Arena *arena;
    CallReply *reply;
} Paging;

static void release_json(void *value) {
    json_decref(value);
}

json_t *json_kept(Arena *arena, json_t *value) {
    if (value)
        arena_adopt(arena, value, release_json);
    return value;
}

// Some versions of Moodle put typographic quotes around the relation.
static size_t take_header(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Paging *paging = context;
    g_auto(GStrv) parts = g_regex_split_simple("^link:.*<([^>]*)>[^<]*rel=[^a-z<]*next\\b",
                                               arena_copy(paging->arena, data, size),
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) > 1)
        paging->reply->next = arena_strdup(paging->arena, parts[1]);
    return size;
}

static void prepare(Transfer *transfer, const OutboundCall *call, Paging *paging) {
    CURL *curl = transfer->curl;
    transfer_add_header(transfer, "Authorization", call->authorization);
    transfer_add_header(transfer, "Accept", call->accept ? call->accept : "application/json");
    transfer_add_header(transfer, "Content-Type", call->type);
    if (call->body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECTING_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)MOST_SECONDS);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, paging);
}

// Only the fields in which OAuth, Canvas and Moodle explain a refusal.
static const char *reason_in(Arena *arena, const json_t *body) {
    const char *reasons[] = {json_get_text(body, "error_description"), json_get_text(body, "error"),
                             json_get_text(json_object_get(body, "errors"), "message"),
                             json_get_text(body, "reason")};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i])
            return arena_format(arena, ": %s", text_shown(arena, reasons[i]));
    return "";
}

bool call_out(CallReply *out, Arena *arena, const OutboundCall *call, Error *error) {
    SCOPED(transfer_dispose) Transfer transfer = {.largest = LARGEST_REPLY};
    Paging paging = {arena, out};
    const char *origin = url_safe_origin(arena, call->url);
    *out = (CallReply){0};
    if (!origin)
        return fail(error, "\"%s\" is not an https address, so it is not called",
                    text_shown(arena, call->url ? call->url : ""));
    if (!transfer_begin(&transfer, call->url, error))
        return false;
    prepare(&transfer, call, &paging);
    if (!transfer_run(&transfer, origin, error))
        return false;
    out->status = transfer.status;
    out->retry_after = transfer.retry_after;
    out->json = json_kept(arena, json_incref(transfer.json));
    return out->status / 100 == 2 ||
           fail(error, "%s%s answered %ld%s", origin, url_path(arena, call->url), out->status,
                reason_in(arena, out->json));
}
