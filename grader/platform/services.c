#include "platform/services.h"

#include "base/clock.h"
#include "base/url.h"
#include "platform/call.h"
#include "platform/jwt.h"

#include <math.h>
#include <string.h>

#define SCOPE(name) "https://purl.imsglobal.org/spec/lti-" name
#define MEDIA(name) "application/vnd.ims." name "+json"

enum { MOST_PAGES = 2000, RENEW_EARLY = 60 };

const char *const LTI_SCOPES[] = {
    SCOPE("nrps/scope/contextmembership.readonly"), SCOPE("ags/scope/lineitem.readonly"),
    SCOPE("ags/scope/result.readonly"), SCOPE("ags/scope/score"), NULL};

void services_dispose(Services *services) {
    buf_dispose(&services->authorization);
}

static bool ask_for_token(CallReply *out, Arena *arena, const Services *services, Error *error) {
    const LtiSettings *settings = services->settings;
    SCOPED(buf_dispose) Buf scopes = {0};
    const char *assertion;
    for (const char *const *scope = LTI_SCOPES; *scope; scope++)
        buf_format(&scopes, "%s%s", scopes.size ? " " : "", *scope);
    if (!jwt_sign(&assertion, arena, services->key_path,
                  json_pack("{ssssss}", "iss", settings->client_id, "sub", settings->client_id,
                            "aud", settings->token_url),
                  error))
        return false;
    const char *form =
        url_form(arena, FIELDS("grant_type", "client_credentials", "client_assertion_type",
                               "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
                               "client_assertion", assertion, "scope", buf_text(&scopes)));
    return call_out(out, arena,
                    &(OutboundCall){.url = settings->token_url, .type = FORM_TYPE, .body = form},
                    error);
}

static bool authorize(CallReply *out, Arena *arena, Services *services, Error *error) {
    if (clock_seconds() < services->expires)
        return true;
    if (!ask_for_token(out, arena, services, error))
        return false;
    const char *token = json_get_text(out->json, "access_token");
    if (!token)
        return fail(error, "%s gave no access token", services->settings->token_url);
    buf_resize(&services->authorization, 0);
    buf_format(&services->authorization, "Bearer %s", token);
    services->expires = clock_seconds() + json_get_number(out->json, "expires_in") - RENEW_EARLY;
    return true;
}

// Canvas asks for patience with 403.
static bool call_service(CallReply *out, Arena *arena, Services *services, OutboundCall call,
                         Error *error) {
    *out = (CallReply){0};
    bool is_authorized = authorize(out, arena, services, error);
    call.authorization = buf_text(&services->authorization);
    bool went_well = is_authorized && call_out(out, arena, &call, error);
    long status = out->status;
    services->retry_after = out->retry_after;
    services->is_unwell =
        !went_well && (!is_authorized || status / 100 != 4 || status == 401 || status == 429 ||
                       (status == 403 && services->settings->kind == LTI_CANVAS));
    if (status == 401)
        services->expires = 0;
    return went_well;
}

// `key` is that of the list in each page; NULL if the page is the list.
static bool read_pages(json_t **out, Arena *arena, Services *services, OutboundCall call,
                       const char *key, Error *error) {
    const char *origin = url_safe_origin(arena, call.url);
    *out = json_kept(arena, json_array());
    for (int page = 0; call.url; page++) {
        CallReply reply;
        if (page == MOST_PAGES || !string_equal(url_safe_origin(arena, call.url), origin))
            return fail(error, "a list at %s goes on at another site, or has over %d pages", origin,
                        MOST_PAGES);
        if (!call_service(&reply, arena, services, call, error))
            return false;
        if (json_array_extend(*out, key ? json_object_get(reply.json, key) : (json_t *)reply.json))
            return fail(error, "%s%s did not answer with a list", origin,
                        url_path(arena, call.url));
        call.url = reply.next;
    }
    return true;
}

bool services_members(PlatformUsers *out, Arena *arena, Services *services, const char *url,
                      Error *error) {
    OutboundCall call = {.url = url, .accept = MEDIA("lti-nrps.v2.membershipcontainer")};
    json_t *members;
    *out = (PlatformUsers){0};
    if (!read_pages(&members, arena, services, call, "members", error))
        return false;
    for (size_t i = 0; i < json_array_size(members); i++) {
        PlatformUser user =
            platform_user_read(arena, services->settings, json_array_get(members, i));
        if (!user.user[0])
            return fail(error, "the list of members has one without an id");
        *VEC_ADD(arena, out) = user;
    }
    return out->count || fail(error, "the list of members is empty, so it is not believed");
}

bool services_columns(ListedColumns *out, Arena *arena, Services *services, const char *url,
                      Error *error) {
    OutboundCall call = {.url = url, .accept = MEDIA("lis.v2.lineitemcontainer")};
    json_t *items;
    *out = (ListedColumns){0};
    if (!read_pages(&items, arena, services, call, NULL, error))
        return false;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *item = json_array_get(items, i);
        if (url_safe_origin(arena, json_get_text(item, "id")))
            *VEC_ADD(arena, out) =
                (ListedColumn){json_get_text(item, "id"), json_get_text(item, "resourceId")};
    }
    return true;
}

// Moodle's columns have a query, which stays last.
static const char *url_below(Arena *arena, const char *url, const char *step) {
    int length = (int)strcspn(url, "?");
    return arena_format(arena, "%.*s/%s%s", length, url, step, url + length);
}

bool services_has_other_grade(bool *out, Services *services, const SentScore *score, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    OutboundCall call = {.url = url_with(&arena, url_below(&arena, score->column_url, "results"),
                                         FIELDS("user_id", score->user)),
                         .accept = MEDIA("lis.v2.resultcontainer")};
    json_t *results;
    if (!read_pages(&results, &arena, services, call, NULL, error))
        return false;
    const json_t *result = NULL;
    for (size_t i = 0; i < json_array_size(results); i++)
        if (string_equal(platform_text(&arena, json_array_get(results, i), "userId"), score->user))
            result = json_array_get(results, i);
    const json_t *has = json_object_get(result, "resultScore");
    *out =
        json_is_number(has) && fabs(json_number_value(has) * score->maximum -
                                    score->score * json_get_number(result, "resultMaximum")) > 1e-6;
    return true;
}

bool services_send(Services *services, const SentScore *score, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(json_dispose)
    json_t *body =
        json_pack("{sssosossssss}", "userId", score->user, "scoreGiven", json_number(score->score),
                  "scoreMaximum", json_number(score->maximum), "activityProgress", "Completed",
                  "gradingProgress", "FullyGraded", "timestamp",
                  arena_format(&arena, "%.19s.000+00:00", clock_iso_text(&arena, score->time)));
    // Or Canvas would count an attempt that was made now, and deduct for its lateness.
    if (services->settings->kind == LTI_CANVAS)
        json_object_set_new(body, "https://canvas.instructure.com/lti/submission",
                            json_pack("{sb}", "new_submission", false));
    json_write(&text, body, JSON_COMPACT);
    CallReply reply;
    return call_service(&reply, &arena, services,
                        (OutboundCall){.url = url_below(&arena, score->column_url, "scores"),
                                       .accept = "*/*",
                                       .type = MEDIA("lis.v1.score"),
                                       .body = buf_text(&text)},
                        error);
}
