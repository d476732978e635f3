#include "platform/launch.h"

#include "base/text.h"
#include "base/url.h"

#include <glib.h>

#define PURPOSE "lti"
#define SPEC "https://purl.imsglobal.org/spec/"
#define CLAIM SPEC "lti/claim/"
#define LINKING SPEC "lti-dl/claim/"
#define MEMBERSHIP "http://purl.imsglobal.org/vocab/lis/v2/membership"
#define TEST_USER "http://purl.imsglobal.org/vocab/lti/system/person#TestUser"

enum { LONGEST_TEXT = 255 };

// On one line. Moodle may write an id as a number.
static const char *plain_value(Arena *arena, const json_t *value) {
    if (json_is_integer(value))
        return arena_format(arena, "%lld", json_integer_value(value));
    g_autofree char *text =
        g_strndup(json_is_string(value) ? json_string_value(value) : "", LONGEST_TEXT);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (char *at = valid; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    return arena_strdup(arena, g_strstrip(valid));
}

const char *platform_text(Arena *arena, const json_t *object, const char *key) {
    return plain_value(arena, json_object_get(object, key));
}

// Canvas fills the custom field of our registration with a list in JSON.
static const char *sections_in(Arena *arena, const json_t *message) {
    const char *field = json_get_text(json_object_get(message, CLAIM "custom"), "sections");
    SCOPED(json_dispose) json_t *names = json_loads(field ? field : "", 0, NULL);
    Buf text = {0};
    for (size_t i = 0; i < json_array_size(names); i++)
        buf_format(&text, "%s\n", plain_value(arena, json_array_get(names, i)));
    return buf_finish(&text, arena);
}

static bool lists(const json_t *roles, const char *role) {
    for (size_t i = 0; i < json_array_size(roles); i++)
        if (string_equal(json_string_value(json_array_get(roles, i)), role))
            return true;
    return false;
}

// Only roles in the course count. Canvas calls an assistant an instructor too, and Moodle's list
// has the short names.
static PersonRole role_of(const json_t *roles) {
    if (lists(roles, TEST_USER))
        return AS_NOBODY;
    if (lists(roles, MEMBERSHIP "/Instructor#TeachingAssistant"))
        return AS_ASSISTANT;
    if (lists(roles, MEMBERSHIP "#Instructor") || lists(roles, "Instructor"))
        return AS_INSTRUCTOR;
    return lists(roles, MEMBERSHIP "#Learner") || lists(roles, "Learner") ? AS_STUDENT : AS_NOBODY;
}

PlatformUser platform_user_read(Arena *arena, const LtiSettings *settings, const json_t *json) {
    bool is_token = json_object_get(json, "sub");
    const char *status = json_get_text(json, "status");
    PlatformUser user = {
        platform_text(arena, json, is_token ? "sub" : "user_id"),
        platform_text(arena, json, "name"),
        platform_text(arena, json, "email"),
        is_token ? platform_text(arena, json_object_get(json, CLAIM "lis"), "person_sourcedid")
                 : platform_text(arena, json, "lis_person_sourcedid"),
        role_of(json_object_get(json, is_token ? CLAIM "roles" : "roles")),
        sections_in(arena, is_token ? json : json_array_get(json_object_get(json, "message"), 0))};
    // Canvas leaves a variable that has no value as it is.
    if (user.sis[0] == '$')
        user.sis = "";
    if (user.role != AS_NOBODY && strings_contain(&settings->assistants, user.user))
        user.role = AS_ASSISTANT;
    if (status && !string_equal(status, "Active"))
        user.role = AS_NOBODY;
    return user;
}

bool launch_begin(const char **url, const LtiTool *tool, const LoginRequest *request,
                  Error *error) {
    const LtiSettings *settings = tool->settings;
    Handshake handshake;
    if (!request->issuer || !request->login_hint)
        return fail_input(error, "open this from a link in %s", settings->name);
    if (!string_equal(request->issuer, settings->issuer) ||
        (request->client_id && !string_equal(request->client_id, settings->client_id)))
        return fail_forbidden(
            error,
            "this link is from the issuer \"%s\" and the client_id \"%s\", but course.yaml "
            "names others; tell the staff",
            text_shown(tool->arena, request->issuer),
            text_shown(tool->arena, request->client_id ? request->client_id : ""));
    if (!handshake_begin(&handshake, tool->arena, tool->handshakes, PURPOSE, error))
        return false;
    *url = url_with(tool->arena, settings->authorize_url,
                    FIELDS("scope", "openid", "response_type", "id_token", "response_mode",
                           "form_post", "prompt", "none", "client_id", settings->client_id,
                           "redirect_uri", tool->launch_url, "login_hint", request->login_hint,
                           "lti_message_hint", request->message_hint, "state", handshake.state,
                           "nonce", handshake.nonce));
    return true;
}

static const char *url_in(Arena *arena, const json_t *claims, const char *claim, const char *key) {
    const char *url = json_get_text(json_object_get(claims, claim), key);
    return url_safe_origin(arena, url) ? url : NULL;
}

// One registration serves all courses of a university, whose teachers are not ours. Canvas has the
// course's number only in the addresses of its services; a custom field could be set by anyone.
static bool is_of_our_course(const LtiTool *tool, const Launch *launch, const json_t *claims) {
    Arena *arena = tool->arena;
    const char *number = tool->settings->number;
    if (tool->settings->kind == LTI_MOODLE)
        return string_equal(platform_text(arena, json_object_get(claims, CLAIM "context"), "id"),
                            number);
    return launch->members_url &&
           strings_contain(&tool->settings->origins, url_safe_origin(arena, launch->members_url)) &&
           string_starts_with(url_path(arena, launch->members_url),
                              arena_format(arena, "/api/lti/courses/%s/", number));
}

static bool read_launch(Launch *out, const LtiTool *tool, const json_t *claims, Error *error) {
    Arena *arena = tool->arena;
    const char *type = json_get_text(claims, CLAIM "message_type");
    *out =
        (Launch){.user = platform_user_read(arena, tool->settings, claims),
                 .deployment = json_get_text(claims, CLAIM "deployment_id"),
                 .task = json_get_text(json_object_get(claims, CLAIM "custom"), "task"),
                 .members_url = url_in(arena, claims, SPEC "lti-nrps/claim/namesroleservice",
                                       "context_memberships_url"),
                 .columns_url = url_in(arena, claims, SPEC "lti-ags/claim/endpoint", "lineitems"),
                 .column_url = url_in(arena, claims, SPEC "lti-ags/claim/endpoint", "lineitem"),
                 .return_data = json_object_get(
                     json_object_get(claims, LINKING "deep_linking_settings"), "data")};
    // Canvas lists custom fields only for a link. The course's own id is one that leaves nobody
    // out.
    if (tool->settings->kind == LTI_CANVAS && out->members_url)
        out->members_url =
            url_with(arena, out->members_url,
                     FIELDS("rlid", json_get_text(json_object_get(claims, CLAIM "context"), "id")));
    if (string_equal(type, "LtiDeepLinkingRequest"))
        out->return_url =
            url_in(arena, claims, LINKING "deep_linking_settings", "deep_link_return_url");
    if (!string_equal(json_get_text(claims, CLAIM "version"), "1.3.0") || !out->deployment ||
        !(out->return_url || string_equal(type, "LtiResourceLinkRequest")))
        return fail_input(error, "this is neither a launch of LTI 1.3 nor its request for a link");
    return is_of_our_course(tool, out, claims) ||
           fail_forbidden(error,
                          "this site is only for the course at %s, and the link is from one "
                          "whose members are listed at \"%s\"",
                          tool->settings->course,
                          out->members_url ? out->members_url : "no address");
}

bool launch_finish(Launch *out, const LtiTool *tool, const char *state, const char *token,
                   Error *error) {
    const LtiSettings *settings = tool->settings;
    TokenSource source = {settings->issuer, settings->client_id, settings->keys_url};
    Handshake handshake;
    const json_t *claims;
    return handshake_resume(&handshake, tool->arena, tool->handshakes, PURPOSE, state, error) &&
           handshake_finish(&claims, tool->arena, tool->handshakes, &handshake, &source, token,
                            error) &&
           read_launch(out, tool, claims, error);
}

json_t *launch_choice(const LtiTool *tool, const Launch *launch, const TaskLink *link) {
    const LtiSettings *settings = tool->settings;
    json_t *item =
        json_pack("{sssos{so}s{ss}}", "type", "ltiResourceLink", "title", json_text(link->title),
                  "custom", "task", json_text(link->task), "window", "targetName", "_blank");
    // Given an address, Moodle forgets which registration the link belongs to, and guesses.
    if (settings->kind == LTI_CANVAS)
        json_put_text(item, "url", tool->launch_url);
    if (link->max_score > 0 && settings->scores != SEND_NEVER)
        json_object_set_new(item, "lineItem",
                            json_pack("{sososo}", "scoreMaximum", json_number(link->max_score),
                                      "label", json_text(link->title), "resourceId",
                                      json_text(link->task)));
    return json_pack("{sssssssssss[o]sO*}", "iss", settings->client_id, "aud", settings->issuer,
                     CLAIM "deployment_id", launch->deployment, CLAIM "message_type",
                     "LtiDeepLinkingResponse", CLAIM "version", "1.3.0", LINKING "content_items",
                     item, LINKING "data", launch->return_data);
}
