// Signing in through the course's provider. A cookie ties the sign-in to the browser that began it,
// and remembers the page that was asked for.
#include "app/site_platform.h"
#include "base/text.h"
#include "web/gate.h"

#include <glib.h>

#define COOKIE "pargrade_sign_in"

enum { COOKIE_SECONDS = 900 };

static const char *own_path(const char *path) {
    return path && g_regex_match_simple("^(/[\\w-][\\w.-]*){1,8}$", path,
                                        G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0)
               ? path
               : "";
}

bool oidc_start(Exchange *exchange, Error *error) {
    const char *url, *state;
    if (!app_begin_oidc(&url, &state, &exchange->visit, exchange->options->url, error))
        return false;
    gate_put_cookie(exchange, COOKIE,
                    arena_format(&exchange->arena, "%s%.500s", state,
                                 own_path(pairs_find(&exchange->query, "to"))),
                    COOKIE_SECONDS);
    reply_header(exchange, "Location", "%s", url);
    exchange->status = 303;
    return true;
}

bool oidc_return(Exchange *exchange, Error *error) {
    const char *cookie = gate_cookie(exchange, COOKIE), *session;
    const char *state = pairs_find(&exchange->query, "state"),
               *refusal = pairs_find(&exchange->query, "error");
    size_t length = cookie ? strcspn(cookie, "/") : 0;
    if (!cookie || !state || !bytes_are((Bytes){cookie, length}, state))
        return fail_forbidden(error, "this sign-in did not begin in this browser, or another has "
                                     "begun since; start again");
    gate_put_cookie(exchange, COOKIE, NULL, 0);
    if (refusal)
        return fail_forbidden(error, "the provider did not sign you in: %s",
                              text_shown(&exchange->arena, refusal));
    if (!app_finish_oidc(&session, &exchange->visit, exchange->options->url, state,
                         pairs_find(&exchange->query, "code"), error))
        return false;
    const char *path = own_path(cookie + length);
    gate_set_cookie(exchange, session);
    reply_redirect(exchange, path[0]                                    ? path
                             : person_is_staff(&exchange->visit.person) ? "/staff"
                                                                        : "/");
    return true;
}
