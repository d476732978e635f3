#include "client/request.h"

#include "base/text.h"
#include "base/units.h"
#include "transfer/transfer.h"

#include <string.h>

// In seconds. The site says something on a quiet stream every 15.
enum { CONNECTING = 20, SILENCE = 60 };
enum { LARGEST_REPLY = 64 * MIB, LONGEST_MESSAGE = 1000 };

typedef struct {
    Arena arena;
    const Login *login;
    const ApiRequest *request;
    Transfer transfer;
    curl_mime *form;
} Asking;

static void asking_dispose(Asking *asking) {
    transfer_dispose(&asking->transfer);
    curl_mime_free(asking->form);
    arena_dispose(&asking->arena);
}

void api_reply_dispose(ApiReply *reply) {
    json_dispose(&reply->json);
}

static void take_event(Asking *asking) {
    const char *line = buf_text(&asking->transfer.body);
    SCOPED(json_dispose)
    json_t *event =
        string_starts_with(line, "data:") ? json_loads(line + strlen("data:"), 0, NULL) : NULL;
    if (event)
        asking->request->on_event(event, asking->request->context);
    buf_resize(&asking->transfer.body, 0);
}

// A refusal is no stream.
static size_t take_stream(char *data, size_t one, size_t size, void *context) {
    (void)one;
    Asking *asking = context;
    Transfer *transfer = &asking->transfer;
    long status = 0;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &status);
    for (size_t i = 0; i < size; i++) {
        buf_add_char(&transfer->body, data[i]);
        if (status == 200 && data[i] == '\n')
            take_event(asking);
    }
    return transfer->body.size <= transfer->largest ? size : 0;
}

static void add_form(Asking *asking) {
    asking->form = curl_mime_init(asking->transfer.curl);
    VEC_EACH (field, asking->request->form) {
        curl_mimepart *part = curl_mime_addpart(asking->form);
        curl_mime_name(part, field->name);
        curl_mime_filename(part, field->file_name);
        curl_mime_data(part, field->content.size ? field->content.data : "", field->content.size);
    }
    curl_easy_setopt(asking->transfer.curl, CURLOPT_MIMEPOST, asking->form);
    transfer_add_header(&asking->transfer, "Idempotency-Key", asking->request->key);
}

static void prepare(Asking *asking) {
    CURL *curl = asking->transfer.curl;
    if (asking->request->form)
        add_form(asking);
    if (asking->request->on_event) {
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_stream);
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, asking);
    }
    transfer_add_header(&asking->transfer, "Authorization",
                        arena_format(&asking->arena, "Bearer %s", asking->login->token));
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECTING);
    // A quiet stream is slower than this too, and is then opened again.
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE);
}

static bool fail_as_refused(Asking *asking, const ApiReply *reply, Error *error) {
    Arena *arena = &asking->arena;
    const char *address = asking->login->address, *said = json_get_text(reply->json, "error");
    char *elsewhere = NULL;
    Buf shown = {0};
    text_escape_line(&shown, bytes_of(said ? said : ""), LONGEST_MESSAGE);
    const char *text = buf_finish(&shown, arena);
    curl_easy_getinfo(asking->transfer.curl, CURLINFO_REDIRECT_URL, &elsewhere);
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
    SCOPED(asking_dispose)
    Asking asking = {.login = login, .request = request, .transfer.largest = LARGEST_REPLY};
    Transfer *transfer = &asking.transfer;
    long sent = 0;
    *out = (ApiReply){0};
    if (!transfer_begin(transfer,
                        arena_format(&asking.arena, "%s/api/v1%s", login->address, request->path),
                        error))
        return false;
    prepare(&asking);
    bool has_answered = transfer_run(transfer, login->address, error);
    curl_easy_getinfo(transfer->curl, CURLINFO_REQUEST_SIZE, &sent);
    *out =
        (ApiReply){json_incref(transfer->json), transfer->status, sent > 0, transfer->retry_after};
    if (!has_answered)
        return false;
    if (out->status != 200 && out->status != 201)
        return fail_as_refused(&asking, out, error);
    return request->on_event || json_is_object(out->json) ||
           fail_input(error, "%s does not answer as a course's site does; check the address",
                      login->address);
}
