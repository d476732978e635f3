// Signing in and out, and links and tokens for one's other devices.
#include "web/gate.h"
#include "web/pages/frame.h"

// Mail scanners open links, so only the button uses this one up.
bool page_sign_in(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    Visit invited = exchange->visit;
    if (!app_identify(&invited, BY_LINK, exchange->steps.items[0], error))
        return false;
    const Person *person = &invited.person;
    if (person->role == AS_NOBODY && exchange->session) {
        reply_redirect(exchange, "/");
        return true;
    }
    if (person->role == AS_NOBODY)
        return fail_not_found(error, LINK_IS_SPENT);
    html_add(&html,
             "<main><h1>Sign in</h1><form method=\"post\"><p>This link is for "
             "<b><bdi>%s</bdi></b>.</p><button>Sign in</button></form></main>",
             person->name[0] ? person->name : person->id);
    frame_reply(exchange, 200, "Sign in", &html);
    return true;
}

bool post_sign_in(Exchange *exchange, Error *error) {
    const char *session;
    if (!app_sign_in(&session, &exchange->visit, exchange->steps.items[0], error))
        return false;
    gate_set_cookie(exchange, session);
    reply_redirect(exchange, person_is_staff(&exchange->visit.person) ? "/staff" : "/");
    return true;
}

bool post_sign_out(Exchange *exchange, Error *error) {
    if (exchange->session && !app_sign_out(&exchange->visit, exchange->session, error))
        return false;
    gate_set_cookie(exchange, NULL);
    reply_redirect(exchange, "/");
    return true;
}

static void reply_account(Exchange *exchange, const char *secret) {
    SCOPED(html_dispose) Html html = {0};
    html_add(&html, "<main><h1>Your account</h1>");
    if (secret)
        html_add(&html, "<p>Copy this now. It is not shown again.</p><pre>%s</pre>", secret);
    html_add(&html, "<form method=\"post\">");
    add_form_token(&html, exchange);
    html_add(&html,
             "<button name=\"make\" value=\"link\">Make a link for another device</button> <button "
             "name=\"make\" value=\"token\">Make a token for the terminal</button></form><form "
             "method=\"post\" action=\"%s\">",
             link_to(exchange, "/sign-out"));
    add_form_token(&html, exchange);
    html_add(&html, "<button>Sign out</button></form></main>");
    frame_reply(exchange, 200, "Your account", &html);
}

bool page_account(Exchange *exchange, Error *error) {
    (void)error;
    reply_account(exchange, NULL);
    return true;
}

// Or a token that leaked could renew itself for ever.
bool post_account(Exchange *exchange, Error *error) {
    const char *secret;
    if (!exchange->session)
        return fail_forbidden(error, "links and tokens are made in the browser");
    if (!(string_equal(exchange_field(exchange, "make"), "link")
              ? app_make_own_link
              : app_make_own_token)(&secret, &exchange->visit, error))
        return false;
    reply_account(exchange, secret);
    return true;
}
