// Push webhooks, as GitHub, GitLab and Gitea send them. docs/watch.md describes them.
#include "app/webhook.h"
#include "web/routes.h"

#include <nettle/memops.h>
#include <string.h>

// The body, or the one field of a form.
static Bytes payload_of(const Exchange *exchange) {
    const char *field = exchange_field(exchange, "payload");
    return field ? bytes_of(field) : buf_bytes(&exchange->body);
}

static bool is_same_secret(const char *given, const char *wanted) {
    return given && strlen(given) == strlen(wanted) && memeql_sec(given, wanted, strlen(wanted));
}

static bool has_signature(Exchange *exchange, const char *secret, Bytes text) {
    Arena *arena = &exchange->arena;
    return is_same_secret(exchange_header(exchange, "X-Hub-Signature-256"),
                          arena_format(arena, "sha256=%s", webhook_sign(arena, secret, text)));
}

// GitLab sends the secret itself. Of a form, GitHub signs the body and Gitea the field.
static bool is_genuine(Exchange *exchange, const char *secret, Bytes payload) {
    return is_same_secret(exchange_header(exchange, "X-Gitlab-Token"), secret) ||
           has_signature(exchange, secret, buf_bytes(&exchange->body)) ||
           has_signature(exchange, secret, payload);
}

static Strings urls_in(Arena *arena, const json_t *event) {
    static const char *const places[][2] = {{"repository", "clone_url"},
                                            {"repository", "ssh_url"},
                                            {"project", "git_http_url"},
                                            {"project", "git_ssh_url"}};
    Strings urls = {0};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *url = json_get_text(json_object_get(event, places[i][0]), places[i][1]);
        if (url)
            strings_add(arena, &urls, url);
    }
    return urls;
}

// A ping and a stranger's repository succeed too, as GitLab turns off a webhook that often fails.
bool api_push(Exchange *exchange, Error *error) {
    const char *student = exchange->steps.count ? exchange->steps.items[0] : NULL, *secret;
    Bytes payload = payload_of(exchange);
    bool is_known;
    if (!site_webhook_secret(&secret, &exchange->visit, student, error))
        return false;
    if (!secret || !is_genuine(exchange, secret, payload)) {
        reply_refusal(exchange, 401,
                      "this webhook lacks the secret that belongs to its URL; `pargrade webhook` "
                      "shows both to the staff");
        return true;
    }
    SCOPED(json_dispose)
    json_t *event = json_loadb(payload.data, payload.size, JSON_ALLOW_NUL, NULL);
    if (!json_is_object(event))
        return fail_input(error,
                          "the body is no JSON object; let the webhook send application/json");
    Strings urls = urls_in(&exchange->arena, event);
    if (!site_note_push(&is_known, &exchange->visit, student, &urls, error)) {
        if (error->kind == ERROR_BUSY)
            reply_header(exchange, "Retry-After", "60");
        return false;
    }
    reply_json(exchange, 200, json_pack("{sb}", "in_roster", is_known));
    return true;
}
