#include "platform/oidc.h"

#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"
#include "base/url.h"
#include "platform/call.h"
#include "platform/jwt.h"

#include <glib.h>
#include <nettle/sha2.h>
#include <string.h>

#define PURPOSE "oidc"

static bool discover(const json_t **out, const OidcClient *client, Error *error) {
    const char *issuer = client->settings->issuer;
    const char *url = arena_format(client->arena, "%s%s.well-known/openid-configuration", issuer,
                                   string_ends_with(issuer, "/") ? "" : "/");
    if (!handshakes_document(out, client->arena, client->handshakes, url, DOCUMENT_SECONDS, error))
        return false;
    const char *own = json_get_text(*out, "issuer");
    if (!string_equal(own, issuer))
        return fail(error, "%s calls itself \"%s\"; spell the issuer in course.yaml in that way",
                    issuer, text_shown(client->arena, own ? own : ""));
    return url_safe_origin(client->arena, json_get_text(*out, "authorization_endpoint")) ||
           fail(error, "%s names no https address at which to sign in", url);
}

static const char *challenge_of(Arena *arena, const char *verifier) {
    struct sha256_ctx state;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&state);
    sha256_update(&state, strlen(verifier), (const uint8_t *)verifier);
    sha256_digest(&state, sizeof digest, digest);
    return base64url(arena, (Bytes){(const char *)digest, sizeof digest});
}

bool oidc_begin(const char **url, const char **state, const OidcClient *client, Error *error) {
    Arena *arena = client->arena;
    const json_t *provider;
    Handshake handshake;
    if (!discover(&provider, client, error) ||
        !handshake_begin(&handshake, arena, client->handshakes, PURPOSE, error))
        return false;
    *state = handshake.state;
    *url =
        url_with(arena, json_get_text(provider, "authorization_endpoint"),
                 FIELDS("response_type", "code", "client_id", client->settings->client_id,
                        "redirect_uri", client->return_url, "scope",
                        arena_format(arena, "openid %s", client->settings->scopes), "state",
                        handshake.state, "nonce", handshake.nonce, "code_challenge",
                        challenge_of(arena, handshake.verifier), "code_challenge_method", "S256"));
    return true;
}

bool oidc_read_secret(const char **out, Arena *arena, const OidcSettings *settings, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    *out = NULL;
    if (!settings->secret_file)
        return true;
    if (!fs_read(&text, settings->secret_file, 4 * KIB, error))
        return fail_within(error, "secret_file, under \"oidc\" in course.yaml");
    Bytes secret = bytes_trim(text_without_mark(buf_bytes(&text)));
    if (!secret.size)
        return fail_input(error, "%s is empty; put the client's secret into it",
                          settings->secret_file);
    *out = arena_copy(arena, secret.data, secret.size);
    return true;
}

static bool takes_basic(const json_t *provider) {
    const json_t *methods = json_object_get(provider, "token_endpoint_auth_methods_supported");
    for (size_t i = 0; i < json_array_size(methods); i++)
        if (string_equal(json_string_value(json_array_get(methods, i)), "client_secret_basic"))
            return true;
    return !methods;
}

static const char *basic_login(Arena *arena, const char *id, const char *secret) {
    const char *pair =
        arena_format(arena, "%s:%s", url_escaped(arena, id), url_escaped(arena, secret));
    g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));
    return arena_format(arena, "Basic %s", encoded);
}

static bool redeem(CallReply *out, const OidcClient *client, const json_t *provider,
                   const Handshake *handshake, const char *code, Error *error) {
    Arena *arena = client->arena;
    const char *id = client->settings->client_id, *secret;
    *out = (CallReply){0};
    if (!oidc_read_secret(&secret, arena, client->settings, error))
        return fail(error, "%s", error_text(error));
    bool is_basic = secret && takes_basic(provider);
    OutboundCall call = {
        .url = json_get_text(provider, "token_endpoint"),
        .authorization = is_basic ? basic_login(arena, id, secret) : NULL,
        .type = FORM_TYPE,
        .body = url_form(arena, FIELDS("grant_type", "authorization_code", "code", code,
                                       "redirect_uri", client->return_url, "code_verifier",
                                       handshake->verifier, "client_id", is_basic ? NULL : id,
                                       "client_secret", is_basic ? NULL : secret))};
    if (call_out(out, arena, &call, error))
        return true;
    return out->status / 100 == 4 &&
           fail_forbidden(error, "%s; start again, and tell the staff if it lasts",
                          error_text(error));
}

static bool has_claim(const json_t *claims, const char *name) {
    return json_object_get(claims, name) &&
           (!string_equal(name, "email") || json_object_get(claims, "email_verified"));
}

// A provider may keep the claims of the scopes out of the ID token.
static bool ask_for_claims(const json_t **claims, Arena *arena, const json_t *provider,
                           const json_t *tokens, Error *error) {
    const char *url = json_get_text(provider, "userinfo_endpoint"),
               *token = json_get_text(tokens, "access_token"),
               *subject = json_get_text(*claims, "sub");
    CallReply reply;
    if (!url || !token)
        return true;
    OutboundCall call = {.url = url, .authorization = arena_format(arena, "Bearer %s", token)};
    if (!call_out(&reply, arena, &call, error))
        return false;
    *claims = reply.json;
    return string_equal(json_get_text(reply.json, "sub"), subject) ||
           fail_forbidden(error, "the provider described another person than signed in");
}

static bool read_claim(const char **out, Arena *arena, const json_t *claims, const char *name,
                       Error *error) {
    const json_t *value = json_object_get(claims, name);
    *out = json_is_integer(value) ? arena_format(arena, "%lld", json_integer_value(value))
                                  : json_string_value(value);
    if (!*out || !**out)
        return fail_forbidden(error, "the provider gave no \"%s\" for you; tell the staff", name);
    return !string_equal(name, "email") || json_get_bool(claims, "email_verified") ||
           string_equal(json_get_text(claims, "email_verified"), "true") ||
           fail_forbidden(error, "the provider has not verified your e-mail address; verify it "
                                 "there, or ask the staff for a personal link");
}

bool oidc_finish(const char **value, const OidcClient *client, const char *state, const char *code,
                 Error *error) {
    const OidcSettings *settings = client->settings;
    Arena *arena = client->arena;
    const json_t *provider, *claims;
    Handshake handshake;
    CallReply tokens;
    if (!handshake_resume(&handshake, arena, client->handshakes, PURPOSE, state, error) ||
        !discover(&provider, client, error) ||
        !redeem(&tokens, client, provider, &handshake, code, error))
        return false;
    TokenSource source = {settings->issuer, settings->client_id,
                          json_get_text(provider, "jwks_uri")};
    return handshake_finish(&claims, arena, client->handshakes, &handshake, &source,
                            json_get_text(tokens.json, "id_token"), error) &&
           (has_claim(claims, settings->claim) ||
            ask_for_claims(&claims, arena, provider, tokens.json, error)) &&
           read_claim(value, arena, claims, settings->claim, error);
}
