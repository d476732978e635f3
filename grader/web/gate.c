#include "web/gate.h"

#include "base/hash.h"

#include <nettle/memops.h>
#include <string.h>
#include <strings.h>

static bool is_loopback(const char *address) {
    return string_starts_with(address, "127.") || string_equal(address, "::1");
}

// A proxy appends to these lists, so only the last entry is its own word.
static const char *last_entry(const char *list) {
    const char *comma = list ? strrchr(list, ',') : NULL;
    return comma ? comma + 1 + strspn(comma + 1, " ") : list;
}

// Whether nobody on a network can have read the request.
static bool came_privately(const Exchange *exchange) {
    const char *client = last_entry(exchange_header(exchange, "X-Forwarded-For"));
    const char *protocol = last_entry(exchange_header(exchange, "X-Forwarded-Proto"));
    if (!is_loopback(exchange->peer))
        return strings_contain(&exchange->options->proxies, exchange->peer) &&
               string_equal(protocol, "https");
    return string_equal(protocol, "https") ||
           (client ? is_loopback(client) : !protocol && !exchange_header(exchange, "Forwarded"));
}

static bool identify(Exchange *exchange, Error *error) {
    static const char scheme[] = "Bearer ";
    const char *header = exchange_header(exchange, "Authorization"),
               *cookie = pairs_find(&exchange->cookies, SESSION_COOKIE);
    if (header && strncasecmp(header, scheme, strlen(scheme)) == 0)
        return app_identify(&exchange->visit, BY_API_TOKEN, header + strlen(scheme), error);
    if (cookie && !app_identify(&exchange->visit, BY_SESSION, cookie, error))
        return false;
    exchange->session = exchange->visit.person.role == AS_NOBODY ? NULL : cookie;
    return true;
}

static void check_access(Exchange *exchange) {
    const Person *person = &exchange->visit.person;
    Access access = exchange->route->access;
    if (access != OPEN_TO_ALL && person->role == AS_NOBODY) {
        reply_header(exchange, "WWW-Authenticate", "Bearer");
        reply_refusal(exchange, 401,
                      exchange_is_for_api(exchange)
                          ? "this needs a valid token, as \"Authorization: Bearer TOKEN\"; it may "
                            "have expired or been revoked"
                          : "open your personal link to sign in; the staff can send you a new one");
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

static bool changes_something(const Exchange *exchange) {
    return !string_equal(exchange->route->method, "GET");
}

static bool enter(Exchange *exchange, CourseSite *site, Error *error) {
    routes_find(exchange);
    if (exchange->status)
        return true;
    if (exchange->route->handler != serve_health && !came_privately(exchange))
        reply_refusal(exchange, 403,
                      "this server takes no credentials over plain HTTP from another machine; use "
                      "its https address, or ask the staff to put a TLS proxy before it");
    else if (changes_something(exchange) && is_from_another_site(exchange))
        reply_refusal(exchange, 403, "another site sent this request, so it was not carried out");
    else if (!visit_begin(&exchange->visit, site, &exchange->arena, error) ||
             (exchange->route->handler != serve_asset && !identify(exchange, error)))
        return false;
    else
        check_access(exchange);
    return true;
}

void gate_admit(Exchange *exchange, CourseSite *site) {
    SCOPED(error_dispose) Error error = {0};
    if (!enter(exchange, site, &error))
        reply_error(exchange, &error);
    visit_end(&exchange->visit);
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
        exchange->route->access != OPEN_TO_ALL && changes_something(exchange) &&
        !has_form_token(exchange))
        reply_refusal(
            exchange, 403,
            "this form is from an earlier session; go back, reload the page, and send it again");
    if (!went_well || (!exchange->status && !exchange->route->handler(exchange, &error)))
        reply_error(exchange, &error);
    visit_end(&exchange->visit);
}
