#include "course/platforms.h"

#include "base/path.h"
#include "base/url.h"
#include "course/keys.h"

#include <glib.h>

static const struct {
    const char *name, *course_pattern, *issuer, *authorize, *token, *keys;
} kinds[] = {
    [LTI_CANVAS] = {"Canvas", "^([a-z]+://[^/]+)/courses/([0-9]+)(?:[/?#].*)?$",
                    "https://canvas.instructure.com", "/api/lti/authorize_redirect",
                    "/login/oauth2/token", "/api/lti/security/jwks"},
    [LTI_MOODLE] = {"Moodle", "^([^?#]+)/course/view\\.php\\?id=([0-9]+)(?:[&#].*)?$", NULL,
                    "/mod/lti/auth.php", "/mod/lti/token.php", "/mod/lti/certs.php"},
};

static bool read_required(const char **out, const Node *section, const char *key, Error *error) {
    const Node *node;
    return node_require(&node, section, key, error) && node_string(out, node, error) &&
           (**out || fail_at(error, node, "%s is empty; fill it in", key));
}

static bool read_url(const char **out, Arena *arena, const Node *section, const char *key,
                     Error *error) {
    return read_required(out, section, key, error) &&
           (url_safe_origin(arena, *out) ||
            fail_at(error, node_get(section, key),
                    "%s is a whole address that starts with https://", key));
}

static bool read_oidc(Course *course, Arena *arena, const Node *node, Error *error) {
    OidcSettings *oidc = arena_alloc(arena, sizeof *oidc);
    *oidc = (OidcSettings){.scopes = "profile email", .name = "your university account"};
    course->oidc = oidc;
    if (!check_section(node, SECTION_OIDC, error) ||
        !read_url(&oidc->issuer, arena, node, "issuer", error) ||
        !read_required(&oidc->client_id, node, "client_id", error) ||
        !read_required(&oidc->claim, node, "claim", error) ||
        !node_string(&oidc->secret_file, node_get(node, "secret_file"), error) ||
        !node_string(&oidc->scopes, node_get(node, "scopes"), error) ||
        !node_string(&oidc->domain, node_get(node, "domain"), error) ||
        !node_string(&oidc->name, node_get(node, "name"), error))
        return false;
    if (oidc->secret_file)
        oidc->secret_file =
            path_join(arena, course->root, path_expand_home(arena, oidc->secret_file));
    return node_strings(&oidc->instructors, arena, node_get(node, "instructors"), error) &&
           node_strings(&oidc->assistants, arena, node_get(node, "assistants"), error);
}

static bool recognize(LtiSettings *lti, Arena *arena, LtiKind kind) {
    g_auto(GStrv) parts = g_regex_split_simple(kinds[kind].course_pattern, lti->course, 0, 0);
    if (g_strv_length(parts) < 3)
        return false;
    const char *site = arena_strdup(arena, parts[1]);
    lti->kind = kind;
    lti->name = kinds[kind].name;
    lti->number = arena_strdup(arena, parts[2]);
    strings_add(arena, &lti->origins, url_safe_origin(arena, lti->course));
    lti->issuer = kinds[kind].issuer ? kinds[kind].issuer : site;
    lti->authorize_url = arena_format(arena, "%s%s", site, kinds[kind].authorize);
    lti->token_url = arena_format(arena, "%s%s", site, kinds[kind].token);
    lti->keys_url = arena_format(arena, "%s%s", site, kinds[kind].keys);
    return true;
}

static bool read_origins(Strings *out, Arena *arena, const Node *node, Error *error) {
    Strings urls = {0};
    if (!node_strings(&urls, arena, node, error))
        return false;
    VEC_EACH (url, &urls) {
        const char *origin = url_safe_origin(arena, *url);
        if (!origin)
            return fail_at(error, node, "also_at has whole addresses that start with https://");
        strings_add(arena, out, origin);
    }
    return true;
}

static bool read_lti(Course *course, Arena *arena, const Node *node, Error *error) {
    LtiSettings *lti = arena_alloc(arena, sizeof *lti);
    int scores = SEND_RELEASED, id = ID_FROM_ANY;
    course->lti = lti;
    if (!check_section(node, SECTION_LTI, error) ||
        !read_url(&lti->course, arena, node, "course", error) ||
        !read_required(&lti->client_id, node, "client_id", error) ||
        !node_choice(&scores, node_get(node, "scores"), KEYS("released", "at_once", "never"),
                     error) ||
        !node_choice(&id, node_get(node, "id"), KEYS("sis", "email", "user"), error))
        return false;
    lti->scores = (ScoreSending)scores;
    lti->id = (IdSource)id;
    if (!recognize(lti, arena, LTI_CANVAS) && !recognize(lti, arena, LTI_MOODLE))
        return fail_at(error, node_get(node, "course"),
                       "course is the address of the course's page, which ends in /courses/NUMBER "
                       "in Canvas and in /course/view.php?id=NUMBER in Moodle");
    return read_origins(&lti->origins, arena, node_get(node, "also_at"), error) &&
           node_string(&lti->issuer, node_get(node, "issuer"), error) &&
           node_strings(&lti->assistants, arena, node_get(node, "assistants"), error);
}

bool platforms_read(Course *course, Arena *arena, const Node *root, Error *error) {
    const Node *oidc = node_get(root, "oidc"), *lti = node_get(root, "lti");
    return (!oidc || read_oidc(course, arena, oidc, error)) &&
           (!lti || read_lti(course, arena, lti, error));
}
