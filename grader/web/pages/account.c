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
    begin_notice(&html, "Welcome");
    html_add(&html,
             "<p>This link signs <b><bdi>%s</bdi></b> in, on this browser. It works once.</p>"
             "<form method=\"post\"><button class=\"button primary\">Sign in</button></form></div>",
             person_called(person));
    frame_reply(exchange, &(Frame){.title = "Sign in"}, &html);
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

static void begin_card(Html *html, Exchange *exchange, const char *title, const char *path) {
    html_add(html, "<form class=\"card\" method=\"post\" action=\"%s\"><h2>%s</h2>",
             link_to(exchange, "%s", path), title);
    add_form_token(html, exchange);
}

static void add_maker(Html *html, const char *what, const char *secret) {
    if (secret)
        html_add(
            html,
            "<div class=\"note good\"><p><label for=\"secret\"><b>Your new %s.</b> Copy it now; it "
            "is not "
            "shown again.</label></p><input id=\"secret\" readonly autofocus value=\"%s\"></div>",
            what, secret);
    html_add(html, "<button class=\"button\" name=\"make\" value=\"%s\">Make a %s</button></form>",
             what, what);
}

static void reply_account(Exchange *exchange, const char *link, const char *token) {
    SCOPED(html_dispose) Html html = {0};
    const Person *person = &exchange->visit.person;
    html_add(&html,
             "<div class=\"narrow\"><div class=\"top\"><div><p class=\"kicker\">Your "
             "account</p><h1><bdi>%s</bdi></h1>"
             "<p class=\"lede\">Signed in as %s <bdi>%s</bdi></p></div></div>",
             person_called(person), person_role_name(person->role), person->id);
    begin_card(&html, exchange, "Another device", "/account");
    html_add(&html,
             "<p>Open a link on your phone or another computer to sign in there. It works "
             "once, within %d days.</p>",
             LINK_DAYS);
    add_maker(&html, "link", link);
    begin_card(&html, exchange, "The terminal", "/account");
    html_add(&html,
             "<p>To hand in from a terminal, give this command a token. It lasts %d days.</p>"
             "<pre>pargrade login %s</pre>",
             API_TOKEN_DAYS, exchange->options->url);
    add_maker(&html, "token", token);
    begin_card(&html, exchange, "This browser", "/sign-out");
    html_add(&html, "<p>Signing out also removes your unsent drafts from this browser."
                    "</p><button class=\"button\" id=\"sign-out\">Sign "
                    "out</button></form></div>");
    frame_reply(exchange, &(Frame){.title = "Your account"}, &html);
}

bool page_account(Exchange *exchange, Error *error) {
    (void)error;
    reply_account(exchange, NULL, NULL);
    return true;
}

// Or a token that leaked could renew itself for ever.
bool post_account(Exchange *exchange, Error *error) {
    const char *secret = NULL;
    if (!exchange->session)
        return fail_forbidden(error, "links and tokens are made in the browser");
    bool is_link = string_equal(exchange_field(exchange, "make"), "link");
    if (!(is_link ? app_make_own_link : app_make_own_token)(&secret, &exchange->visit, error))
        return false;
    reply_account(exchange, is_link ? secret : NULL, is_link ? NULL : secret);
    return true;
}
