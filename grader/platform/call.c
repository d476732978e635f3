#include "platform/call.h"

#include "base/authorities.h"
#include "base/text.h"
#include "base/units.h"
#include "base/url.h"

#include <curl/curl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { CONNECTING_SECONDS = 10, MOST_SECONDS = 30, LARGEST_REPLY = 16 * MIB };

typedef struct {
    Arena *arena;
    CallReply *reply;
    CURL *curl;
    struct curl_slist *headers;
    Buf body;
} Transfer;

static void transfer_dispose(Transfer *transfer) {
    curl_easy_cleanup(transfer->curl);
    curl_slist_free_all(transfer->headers);
    buf_dispose(&transfer->body);
}

static void release_json(void *value) {
    json_decref(value);
}

json_t *json_kept(Arena *arena, json_t *value) {
    if (value)
        arena_adopt(arena, value, release_json);
    return value;
}

static size_t take_body(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Transfer *transfer = context;
    buf_add(&transfer->body, (Bytes){data, size});
    return transfer->body.size <= LARGEST_REPLY ? size : 0;
}

// Some versions of Moodle put typographic quotes around the relation.
static size_t take_header(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Transfer *transfer = context;
    g_auto(GStrv) parts = g_regex_split_simple("^link:.*<([^>]*)>[^<]*rel=[^a-z<]*next\\b",
                                               arena_copy(transfer->arena, data, size),
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) > 1)
        transfer->reply->next = arena_strdup(transfer->arena, parts[1]);
    return size;
}

static void add_header(Transfer *transfer, const char *name, const char *value) {
    if (value && !strpbrk(value, "\r\n"))
        transfer->headers = curl_slist_append(transfer->headers,
                                              arena_format(transfer->arena, "%s: %s", name, value));
}

static void prepare(Transfer *transfer, const OutboundCall *call) {
    CURL *curl = transfer->curl;
    const char *authorities = authorities_file();
    add_header(transfer, "Authorization", call->authorization);
    add_header(transfer, "Accept", call->accept ? call->accept : "application/json");
    add_header(transfer, "Content-Type", call->type);
    curl_easy_setopt(curl, CURLOPT_URL, call->url);
    // A proxy would take a plain request off this machine.
    if (g_ascii_strncasecmp(call->url, "http:", strlen("http:")) == 0)
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    if (call->body)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, call->body);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "pargrade");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECTING_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)MOST_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer);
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

static void *start_libcurl(void *unused) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return unused;
}

bool call_out(CallReply *out, Arena *arena, const OutboundCall *call, Error *error) {
    static GOnce started = G_ONCE_INIT;
    const char *origin = url_safe_origin(arena, call->url);
    *out = (CallReply){0};
    if (!origin)
        return fail(error, "\"%s\" is not an https address, so it is not called",
                    text_shown(arena, call->url ? call->url : ""));
    g_once(&started, start_libcurl, NULL);
    SCOPED(transfer_dispose) Transfer transfer = {arena, out, .curl = curl_easy_init()};
    if (!transfer.curl)
        return fail(error, "cannot start libcurl");
    prepare(&transfer, call);
    CURLcode code = curl_easy_perform(transfer.curl);
    if (code != CURLE_OK)
        return fail(error, "no answer from %s: %s", origin, curl_easy_strerror(code));
    curl_off_t retry_after = 0;
    curl_easy_getinfo(transfer.curl, CURLINFO_RESPONSE_CODE, &out->status);
    curl_easy_getinfo(transfer.curl, CURLINFO_RETRY_AFTER, &retry_after);
    out->retry_after = (long)retry_after;
    out->json = json_kept(arena, json_loadb(buf_text(&transfer.body), transfer.body.size, 0, NULL));
    return out->status / 100 == 2 ||
           fail(error, "%s%s answered %ld%s", origin, url_path(arena, call->url), out->status,
                reason_in(arena, out->json));
}
