#include "web/gate.h"

#include "app/site_platform.h"
#include "app/site_triage.h"
#include "base/hash.h"

#include <glib.h>
#include <nettle/memops.h>
#include <string.h>
#include <strings.h>

#define SESSION_COOKIE "pargrade_session"
#define VIEW_COOKIE "pargrade_viewed"

static bool is_loopback(const char *address) {
    return (string_starts_with(address, "127.") && g_hostname_is_ip_address(address)) ||
           string_equal(address, "::1");
}

// In lower case; "" if it is no URL.
static const char *host_of(Arena *arena, const char *url) {
    g_autofree char *host = NULL;
    g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, NULL);
    g_autofree char *lower = g_ascii_strdown(host ? host : "", -1);
    return arena_strdup(arena, lower);
}

// Another name is the mark of a forwarded port, or of a foreign site that has its name point here.
static bool has_expected_host(Exchange *exchange) {
    const char *header = exchange_header(exchange, "Host");
    if (!header)
        return true;
    const char *host =
        host_of(&exchange->arena, arena_format(&exchange->arena, "http://%s", header));
    return is_loopback(host) || string_equal(host, "localhost") ||
           string_equal(host, host_of(&exchange->arena, exchange->options->url));
}

// A proxy appends to these lists, so only the last entry is its own word.
static const char *last_entry(const char *list) {
    const char *comma = list ? strrchr(list, ',') : NULL;
    return comma ? comma + 1 + strspn(comma + 1, " ") : list;
}

static const char *forwarded_protocol(const Exchange *exchange) {
    return last_entry(exchange_header(exchange, "X-Forwarded-Proto"));
}

// Whether nobody on a network can have read the request.
static bool came_privately(Exchange *exchange) {
    const char *client = last_entry(exchange_header(exchange, "X-Forwarded-For"));
    const char *protocol = forwarded_protocol(exchange);
    if (!is_loopback(exchange->peer))
        return strings_contain(&exchange->options->proxies, exchange->peer) &&
               string_equal(protocol, "https");
    return string_equal(protocol, "https") ||
           (client ? is_loopback(client)
                   : !protocol && !exchange_header(exchange, "Forwarded") &&
                         has_expected_host(exchange));
}

// With this prefix, browsers let no other host of the university's domain set the cookie.
static const char *cookie_name(Exchange *exchange, const char *name) {
    return arena_format(&exchange->arena, "%s%s",
                        web_has_own_tls_host(exchange->options) ? "__Host-" : "", name);
}

const char *gate_cookie(Exchange *exchange, const char *name) {
    return pairs_find(&exchange->cookies, cookie_name(exchange, name));
}

// Lax, so that a link from a course's page arrives signed in.
void gate_put_cookie(Exchange *exchange, const char *name, const char *value, int seconds) {
    const WebOptions *options = exchange->options;
    bool is_secure = string_starts_with(options->url, "https:") ||
                     string_equal(forwarded_protocol(exchange), "https");
    reply_header(exchange, "Set-Cookie", "%s=%s; Path=%s; Max-Age=%d; HttpOnly; SameSite=Lax%s",
                 cookie_name(exchange, name), value ? value : "",
                 options->prefix[0] ? options->prefix : "/", value ? seconds : 0,
                 is_secure ? "; Secure" : "");
}

void gate_set_cookie(Exchange *exchange, const char *session) {
    gate_put_cookie(exchange, SESSION_COOKIE, session, SESSION_DAYS * 24 * 60 * 60);
}

static bool identify(Exchange *exchange, Error *error) {
    static const char scheme[] = "Bearer ";
    const char *header = exchange_header(exchange, "Authorization");
    bool has_token = header && strncasecmp(header, scheme, strlen(scheme)) == 0;
    const char *secret =
        has_token ? header + strlen(scheme) : gate_cookie(exchange, SESSION_COOKIE);
    exchange->credential = has_token ? BY_API_TOKEN : BY_SESSION;
    if (secret && !app_identify(&exchange->visit, exchange->credential, secret, error))
        return false;
    exchange->secret = exchange->visit.person.role == AS_NOBODY ? NULL : secret;
    exchange->session = has_token ? NULL : exchange->secret;
    return true;
}

// It grants nothing: app_view_as decides at each request.
void gate_set_viewed(Exchange *exchange, const char *student) {
    gate_put_cookie(exchange, VIEW_COOKIE, student ? url_escaped(&exchange->arena, student) : NULL,
                    60 * 60);
}

// The staff's own pages and account stay theirs.
static bool enter_view(Exchange *exchange, Error *error) {
    const Route *route = exchange->route;
    const char *cookie = gate_cookie(exchange, VIEW_COOKIE);
    g_autofree char *student = cookie && cookie[0] ? g_uri_unescape_string(cookie, NULL) : NULL;
    if (!student || !exchange->session || !person_is_staff(&exchange->visit.person))
        return true;
    exchange->viewed = arena_strdup(&exchange->arena, student);
    return (route->access != FOR_MEMBERS && route->access != FOR_STUDENTS) ||
           string_equal(route->pattern, "/account") || route->handler == post_sign_out ||
           app_view_as(&exchange->visit, exchange->viewed, route_writes(route), error);
}

static const char *how_to_sign_in(Exchange *exchange) {
    const char *platform = visit_platform_name(&exchange->visit);
    if (visit_provider_name(&exchange->visit))
        return "this site is for the members of the course";
    return platform
               ? arena_format(&exchange->arena, "open this site from your course in %s", platform)
               : "open your personal link to sign in; the staff can send you a new one";
}

static void check_access(Exchange *exchange) {
    const Person *person = &exchange->visit.person;
    Access access = exchange->route->access;
    if (access != OPEN_TO_ALL && person->role == AS_NOBODY) {
        reply_header(exchange, "WWW-Authenticate", "Bearer");
        reply_refusal(exchange, 401, "%s",
                      exchange_is_for_api(exchange)
                          ? "this needs a valid token, as \"Authorization: Bearer TOKEN\"; it may "
                            "have expired or been revoked"
                          : how_to_sign_in(exchange));
    } else if (access == (person_is_staff(person) ? FOR_STUDENTS : FOR_STAFF_ONLY)) {
        reply_refusal(exchange, 403,
                      access == FOR_STUDENTS ? "this is for students" : "this is for staff");
    }
}

// Browsers say where a request comes from. Other clients have no cookie that could be misused.
static bool is_from_another_site(const Exchange *exchange) {
    const char *origin = exchange_header(exchange, "Origin"),
               *host = exchange_header(exchange, "Host"), *url = exchange->options->url;
    const char *relation = exchange_header(exchange, "Sec-Fetch-Site"),
               *authority = origin ? strstr(origin, "://") : NULL;
    size_t length = strlen(url) - strlen(exchange->options->prefix);
    if (relation)
        return !string_equal(relation, "same-origin") && !string_equal(relation, "none");
    return origin && !(strlen(origin) == length && strncasecmp(origin, url, length) == 0) &&
           !(authority && string_equal(authority + 3, host));
}

static bool enter(Exchange *exchange, CourseSite *site, Error *error) {
    routes_find(exchange);
    if (exchange->status)
        return true;
    if (exchange->route->handler != serve_health && !came_privately(exchange))
        reply_refusal(exchange, 403,
                      "this server takes no credentials over plain HTTP from another machine; use "
                      "its https address, or ask the staff to put a TLS proxy before it");
    else if (route_writes(exchange->route) && !route_is_for_platform(exchange->route) &&
             is_from_another_site(exchange))
        reply_refusal(exchange, 403, "another site sent this request, so it was not carried out");
    else if (!visit_begin(&exchange->visit, site, &exchange->arena, error) ||
             (exchange->route->handler != serve_asset &&
              !(identify(exchange, error) && enter_view(exchange, error))))
        return false;
    else
        check_access(exchange);
    return true;
}

Person gate_admit(Exchange *exchange, CourseSite *site) {
    SCOPED(error_dispose) Error error = {0};
    if (!enter(exchange, site, &error))
        reply_error(exchange, &error);
    Person person = exchange->visit.person;
    visit_end(&exchange->visit);
    return person;
}

const char *gate_form_token(Exchange *exchange) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, FORM_TOKEN);
    hasher_add_text(&hasher, exchange->session);
    Digest token = hasher_finish(&hasher);
    return arena_strdup(&exchange->arena, token.hex);
}

static bool has_form_token(Exchange *exchange) {
    const char *header = exchange_header(exchange, "X-CSRF-Token"),
               *wanted = gate_form_token(exchange);
    const char *given = header ? header : exchange_field(exchange, FORM_TOKEN);
    return given && strlen(given) == strlen(wanted) && memeql_sec(given, wanted, strlen(wanted));
}

void gate_answer(Exchange *exchange, CourseSite *site) {
    SCOPED(error_dispose) Error error = {0};
    bool went_well = enter(exchange, site, &error);
    if (went_well && !exchange->status && exchange->session &&
        exchange->route->access != OPEN_TO_ALL && route_writes(exchange->route) &&
        !has_form_token(exchange))
        reply_refusal(
            exchange, 403,
            "this form is from an earlier session; go back, reload the page, and send it again");
    if (!went_well || (!exchange->status && !exchange->route->handler(exchange, &error)))
        reply_error(exchange, &error);
    visit_end(&exchange->visit);
}
