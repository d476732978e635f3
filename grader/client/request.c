#include "client/request.h"

#include "base/authorities.h"
#include "base/text.h"
#include "base/units.h"

#include <curl/curl.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>

// In seconds. The site says something on a quiet stream every 15.
enum { CONNECTING = 20, SILENCE = 60 };
enum { LARGEST_REPLY = 64 * MIB, LONGEST_MESSAGE = 1000 };

typedef struct {
    Arena arena;
    const Login *login;
    const ApiRequest *request;
    CURL *curl;
    struct curl_slist *headers;
    curl_mime *form;
    Buf body;
    char trouble[CURL_ERROR_SIZE];
} Transfer;

static void transfer_dispose(Transfer *transfer) {
    curl_easy_cleanup(transfer->curl);
    curl_slist_free_all(transfer->headers);
    curl_mime_free(transfer->form);
    buf_dispose(&transfer->body);
    arena_dispose(&transfer->arena);
}

void api_reply_dispose(ApiReply *reply) {
    json_dispose(&reply->json);
}

static long status_of(const Transfer *transfer) {
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static void take_event(Transfer *transfer) {
    const char *line = buf_text(&transfer->body);
    SCOPED(json_dispose)
    json_t *event =
        string_starts_with(line, "data:") ? json_loads(line + strlen("data:"), 0, NULL) : NULL;
    if (event)
        transfer->request->on_event(event, transfer->request->context);
    buf_resize(&transfer->body, 0);
}

static size_t take_body(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Transfer *transfer = context;
    bool has_events = transfer->request->on_event && status_of(transfer) == 200;
    for (size_t i = 0; i < size; i++) {
        buf_add_char(&transfer->body, data[i]);
        if (has_events && data[i] == '\n')
            take_event(transfer);
    }
    return transfer->body.size <= LARGEST_REPLY ? size : 0;
}

static void add_header(Transfer *transfer, const char *name, const char *value) {
    transfer->headers =
        curl_slist_append(transfer->headers, arena_format(&transfer->arena, "%s%s", name, value));
}

static void add_form(Transfer *transfer) {
    transfer->form = curl_mime_init(transfer->curl);
    VEC_EACH (field, transfer->request->form) {
        curl_mimepart *part = curl_mime_addpart(transfer->form);
        curl_mime_name(part, field->name);
        curl_mime_filename(part, field->file_name);
        curl_mime_data(part, field->content.size ? field->content.data : "", field->content.size);
    }
    curl_easy_setopt(transfer->curl, CURLOPT_MIMEPOST, transfer->form);
    add_header(transfer, "Idempotency-Key: ", transfer->request->key);
}

static void prepare(Transfer *transfer) {
    CURL *curl = transfer->curl;
    const char *address = transfer->login->address, *authorities = authorities_file();
    curl_easy_setopt(
        curl, CURLOPT_URL,
        arena_format(&transfer->arena, "%s/api/v1%s", address, transfer->request->path));
    // A proxy would take a plain request, with its token, off this machine.
    if (string_starts_with(address, "http:"))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    if (transfer->request->form)
        add_form(transfer);
    add_header(transfer, "Authorization: Bearer ", transfer->login->token);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, transfer->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "pargrade");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECTING);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->trouble);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    // A quiet stream is slower than this too, and is then opened again.
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE);
}

static bool fail_as_refused(Transfer *transfer, const ApiReply *reply, Error *error) {
    Arena *arena = &transfer->arena;
    const char *address = transfer->login->address, *said = json_get_text(reply->json, "error");
    char *elsewhere = NULL;
    Buf shown = {0};
    text_escape_line(&shown, bytes_of(said ? said : ""), LONGEST_MESSAGE);
    const char *text = buf_finish(&shown, arena);
    curl_easy_getinfo(transfer->curl, CURLINFO_REDIRECT_URL, &elsewhere);
    if (elsewhere)
        return fail_input(error,
                          "%s redirects to %s, and a token follows no redirect; use the address "
                          "that the staff gave",
                          address, text_shown(arena, elsewhere));
    if (reply->status == 401)
        return fail_forbidden(error,
                              "%s does not accept the token, which may have expired or been "
                              "revoked; make one on your account's page there, and give it to "
                              "`pargrade login %s`",
                              address, address);
    if (reply->status == 413 && !said)
        return fail_input(error, "%s takes nothing so large; leave out data and programs", address);
    error_set(error, reply->status >= 500 ? ERROR_SYSTEM : ERROR_INPUT, "%s (%ld from %s)",
              said                  ? text
              : reply->status < 500 ? "no course's site answered; check the address"
                                    : "the site is down; try again in a moment",
              reply->status, address);
    return false;
}

bool api_request(ApiReply *out, const Login *login, const ApiRequest *request, Error *error) {
    SCOPED(transfer_dispose)
    Transfer transfer = {.login = login, .request = request, .curl = curl_easy_init()};
    *out = (ApiReply){0};
    if (!transfer.curl)
        return fail(error, "cannot start libcurl");
    prepare(&transfer);
    CURLcode code = curl_easy_perform(transfer.curl);
    curl_off_t began = 0, retry_after = 0;
    curl_easy_getinfo(transfer.curl, CURLINFO_PRETRANSFER_TIME_T, &began);
    curl_easy_getinfo(transfer.curl, CURLINFO_RETRY_AFTER, &retry_after);
    out->was_sent = began > 0;
    if (code != CURLE_OK)
        return fail(error, "no answer from %s: %s", login->address,
                    text_shown(&transfer.arena,
                               transfer.trouble[0] ? transfer.trouble : curl_easy_strerror(code)));
    out->status = status_of(&transfer);
    out->retry_after = (long)retry_after;
    out->json = json_loadb(buf_text(&transfer.body), transfer.body.size, 0, NULL);
    if (out->status != 200 && out->status != 201)
        return fail_as_refused(&transfer, out, error);
    return request->on_event || json_is_object(out->json) ||
           fail_input(error, "%s does not answer as a course's site does; check the address",
                      login->address);
}
