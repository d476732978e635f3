// What the learning platform opens, often in a frame of its own page. These pages use no cookie, as
// browsers may refuse one there. A launch ends in a button, which names the person and opens the
// site at the top. That also keeps one student from slipping their own launch to another.
#include "app/site_platform.h"
#include "base/url.h"
#include "web/gate.h"
#include "web/pages/frame.h"
#include "web/wire.h"

// `form_target` is another origin that forms may go to, or "".
static void reply_embedded(Exchange *exchange, const char *title, unsigned status, const Html *html,
                           const char *form_target) {
    const char *platform = visit_platform_origins(&exchange->visit);
    if (platform)
        reply_header(exchange, "Content-Security-Policy",
                     CONTENT_POLICY "form-action 'self'%s; frame-ancestors %s", form_target,
                     platform);
    frame_reply(exchange, &(Frame){.title = title, .status = status, .is_embedded = true}, html);
}

static bool reply_failure(Exchange *exchange, const Error *error) {
    SCOPED(html_dispose) Html html = {0};
    static const char title[] = "That did not work";
    if (error->kind == ERROR_SYSTEM)
        notify(exchange->options->notices, "a launch failed: %s", error_text(error));
    begin_notice(&html, title);
    html_add(&html, "<p class=\"sentence\" id=\"refusal\">%s.</p></div>",
             error->kind == ERROR_SYSTEM
                 ? "the server has a fault, or cannot reach the platform; try again in a moment, "
                   "and tell the staff if it lasts"
                 : error_text(error));
    reply_embedded(exchange, title, status_of_error(error), &html, "");
    return true;
}

static const char *parameter(const Exchange *exchange, const char *name) {
    const char *field = exchange_field(exchange, name);
    return field ? field : pairs_find(&exchange->query, name);
}

bool lti_login(Exchange *exchange, Error *error) {
    LaunchRequest request = {parameter(exchange, "iss"), parameter(exchange, "client_id"),
                             parameter(exchange, "login_hint"),
                             parameter(exchange, "lti_message_hint")};
    const char *url;
    if (!app_begin_launch(&url, &exchange->visit, exchange->options->url, &request, error))
        return reply_failure(exchange, error);
    reply_header(exchange, "Location", "%s", url);
    exchange->status = 303;
    return true;
}

static void reply_door(Exchange *exchange, const Launched *launched) {
    SCOPED(html_dispose) Html html = {0};
    bool is_at_top = string_equal(exchange_header(exchange, "Sec-Fetch-Dest"), "document");
    const char *title = launched->title ? launched->title : visit_course_name(&exchange->visit);
    begin_notice(&html, title);
    html_add(&html,
             "<p>You come from %s as <b><bdi>%s</bdi></b>.</p>"
             "<form method=\"post\" action=\"%s\" target=\"%s\">"
             "<input type=\"hidden\" name=\"link\" value=\"%s\">"
             "<input type=\"hidden\" name=\"task\" value=\"%s\">"
             "<button class=\"button primary\"%s>%s</button></form></div>",
             visit_platform_name(&exchange->visit), person_called(&launched->person),
             link_to(exchange, "/lti/open"), is_at_top ? "_self" : "_blank", launched->link,
             launched->task ? launched->task : "", is_at_top ? " autofocus" : "",
             is_at_top ? "Continue" : "Open in a new tab");
    reply_embedded(exchange, title, 200, &html, "");
}

static void reply_picker(Exchange *exchange, const Launched *launched) {
    SCOPED(html_dispose) Html html = {0};
    Arena *arena = &exchange->arena;
    html_add(
        &html,
        "<div class=\"narrow\"><div class=\"top\"><div><h1>Choose a task</h1><p "
        "class=\"lede\">Students who follow the link come to this task. Choose within five "
        "minutes, or open this list again.</p></div></div><form method=\"post\" action=\"%s\">",
        launched->return_url);
    begin_table(&html, "Tasks");
    html_add(&html, "<table><thead><tr><th scope=\"col\">Task</th><th scope=\"col\" class=\"num\">"
                    "Points</th><td></td></tr></thead><tbody>");
    VEC_EACH (offer, &launched->offers)
        html_add(&html,
                 "<tr><th scope=\"row\">%s</th><td class=\"num\">%g</td><td class=\"num\"><button "
                 "class=\"button\" name=\"JWT\" value=\"%s\" data-task=\"%s\" aria-label=\"Choose "
                 "%s\">Choose</button></td></tr>",
                 offer->title, offer->max_score, offer->answer, offer->task, offer->title);
    end_table(&html);
    html_add(&html, "</form></div>");
    reply_embedded(exchange, "Choose a task", 200, &html,
                   arena_format(arena, " %s", url_safe_origin(arena, launched->return_url)));
}

bool lti_launch(Exchange *exchange, Error *error) {
    const char *refusal = exchange_field(exchange, "error");
    Launched launched;
    if (refusal)
        error_set(error, ERROR_FORBIDDEN,
                  "the platform did not vouch for you (%.100s); reload its page", refusal);
    if (refusal ||
        !app_launch(&launched, &exchange->visit, exchange->options->url,
                    exchange_field(exchange, "state"), exchange_field(exchange, "id_token"), error))
        return reply_failure(exchange, error);
    (launched.return_url ? reply_picker : reply_door)(exchange, &launched);
    return true;
}

// The button stays in the platform's page, and may be pressed again.
bool lti_open(Exchange *exchange, Error *error) {
    const char *link = exchange_field(exchange, "link"), *task = exchange_field(exchange, "task"),
               *session;
    if (app_sign_in(&session, &exchange->visit, link ? link : "", error))
        gate_set_cookie(exchange, session);
    else if (error->kind != ERROR_NOT_FOUND)
        return false;
    else if (!exchange->session)
        return fail_not_found(error, "this button has been used, or has expired; reload the "
                                     "platform's page");
    reply_redirect(exchange, task ? arena_format(&exchange->arena, "/tasks/%s",
                                                 url_escaped(&exchange->arena, task))
                                  : "/");
    return true;
}

bool lti_keys(Exchange *exchange, Error *error) {
    const json_t *keys;
    if (!app_tool_keys(&keys, &exchange->visit, error))
        return false;
    reply_json(exchange, 200, json_deep_copy(keys));
    return true;
}
