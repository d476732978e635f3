// Regrade requests, as their student and as staff see them.
#include "app/requests.h"
#include "web/pages/marking.h"
#include "web/routes.h"

#include <string.h>

// `rest` follows the number, which is 0 for the list.
static const char *path_of(Exchange *exchange, int64_t number, const char *rest) {
    Arena *arena = &exchange->arena;
    const char *task = url_escaped(arena, exchange->steps.items[0]);
    const char *list = person_is_staff(&exchange->visit.person)
                           ? arena_format(arena, "/staff/requests/%s", task)
                           : arena_format(arena, "/tasks/%s/requests", task);
    return number ? arena_format(arena, "%s/%lld%s", list, (long long)number, rest) : list;
}

static const char *number_of(const Exchange *exchange) {
    return exchange->steps.count > 1 ? exchange->steps.items[1] : NULL;
}

static void add_state(Html *html, RequestState state) {
    static const char *const tones[] = {"part", "good", "none"};
    html_add(html, "<span class=\"badge %s\">%s</span>", tones[state], request_state_name(state));
}

static void add_replay(Html *html, Arena *arena, const Post *post) {
    if (!post->text) {
        html_add(html, "<p>It is being run again, with the task as it was then.</p>");
        return;
    }
    const char *conclusion = first_line(arena, post->text), *rest = strchr(post->text, '\n');
    html_add(html, "<p><b>%s</b></p><pre>%s</pre>", conclusion, rest ? rest + 1 : "");
}

static void add_posts(Html *html, Exchange *exchange, const Request *request, const char *student) {
    html_add(html, "<ol class=\"thread\" id=\"thread-%lld\" data-live>",
             (long long)request->number);
    VEC_EACH (post, &request->posts) {
        html_add(html, "<li class=\"%s\"><p class=\"where\"><b><bdi>%s</bdi></b>%s ",
                 post->kind == POST_OF_STUDENT ? "asked"
                 : post->kind == POST_REPLAY   ? "replayed"
                                               : "answered",
                 post->kind == POST_OF_STUDENT ? student
                 : post->author                ? post->author
                                               : "The staff",
                 post->kind == POST_REPLAY    ? " asked for a replay, which only staff see ·"
                 : post->kind == POST_CLOSING ? " closed it ·"
                                              : "");
        add_time(html, exchange, post->time);
        html_add(html, "</p>");
        if (post->kind == POST_REPLAY)
            add_replay(html, &exchange->arena, post);
        else
            html_add(html, "<p class=\"words\">%s</p>", post->text);
        html_add(html, "</li>");
    }
    html_add(html, "</ol>");
}

// What was refused comes back in the form that sent it; `number` is 0 for a new request's.
static void add_text_field(Html *html, Exchange *exchange, int64_t number, const char *label) {
    bool was_sent = string_equal(number_of(exchange),
                                 arena_format(&exchange->arena, "%lld", (long long)number)) ||
                    (!number && !number_of(exchange));
    html_add(html,
             "<label class=\"whole-row\">%s<textarea name=\"text\" rows=\"3\" maxlength=\"%d\" "
             "required>\n%s</textarea></label>",
             label, LONGEST_POST, was_sent ? exchange_field(exchange, "text") : "");
}

static void add_own_request(Html *html, Exchange *exchange, const Request *request) {
    html_add(html, "<section class=\"card request\"><h2><span>About %s</span> ", request->about);
    add_state(html, request->state);
    html_add(html, "</h2>");
    add_posts(html, exchange, request, "You");
    if (request->state != REQUEST_CLOSED) {
        begin_post(html, exchange, NULL, path_of(exchange, request->number, ""));
        html_add(html, "<div class=\"fields\">");
        add_text_field(html, exchange, request->number, "Add to it");
        html_add(html, "<button class=\"button\">Send</button></div></form>");
    }
    html_add(html, "</section>");
}

static void add_asking(Html *html, Exchange *exchange, const OwnRequests *own) {
    html_add(html, "<section class=\"card request\"><h2>Ask for a regrade</h2><p class=\"muted\">"
                   "You can ask until ");
    add_time(html, exchange, own->until);
    html_add(html, ". Only you and the staff can read it.</p>");
    begin_post(html, exchange, "ask", path_of(exchange, 0, ""));
    html_add(html, "<div class=\"fields\"><label class=\"whole-row\">About<select name=\"about\" "
                   "required><option value=\"\">Choose…</option>");
    VEC_EACH (subject, &own->subjects)
        html_add(html, "<option value=\"%s\"%s>%s</option>", subject->key,
                 string_equal(subject->key, exchange_field(exchange, "about")) ? " selected" : "",
                 subject->text);
    html_add(html, "</select></label>");
    add_text_field(html, exchange, 0, "What is wrong, and why");
    html_add(html,
             "<button class=\"button primary\">Send the request</button></div></form></section>");
}

static void add_window(Html *html, Exchange *exchange, const OwnRequests *own) {
    if (own->is_open && own->subjects.count) {
        add_asking(html, exchange, own);
    } else if (own->until && !own->is_open) {
        html_add(html, "<p class=\"empty\">New requests were taken until ");
        add_time(html, exchange, own->until);
        html_add(html, ".</p>");
    } else if (!own->is_open) {
        html_add(html, "<p class=\"empty\">%s</p>",
                 own->takes_requests ? "You can ask for a regrade once the grades are released."
                                     : "This task takes no regrade requests.");
    }
}

static bool show_own(Exchange *exchange, const Error *refusal, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0], *unsent = exchange_field(exchange, "text");
    TaskCard card;
    OwnRequests own;
    if (!add_header_of(&card, &html, exchange, task, error) ||
        !app_own_requests(&own, &exchange->visit, task, error))
        return false;
    html_add(&html, "<div class=\"requests\">");
    add_refusal(&html, refusal);
    if (refusal && refusal->kind != ERROR_INPUT && unsent)
        html_add(&html, "<h2>Your text, so that it is not lost</h2><pre>\n%s</pre>", unsent);
    VEC_EACH (request, &own.requests)
        add_own_request(&html, exchange, request);
    add_window(&html, exchange, &own);
    html_add(&html, "</div>");
    reply_marking_page(exchange, title_in_task(exchange, &card, "Requests"), refusal, &html);
    return true;
}

bool page_own_requests(Exchange *exchange, Error *error) {
    return show_own(exchange, NULL, error);
}

static Answer answer_in_form(const Exchange *exchange) {
    return (Answer){exchange->steps.items[0], number_of(exchange), exchange_field(exchange, "text"),
                    exchange_field(exchange, "close") != NULL};
}

bool post_own_request(Exchange *exchange, Error *error) {
    Answer answer = answer_in_form(exchange);
    if (!(answer.number ? app_site_answer(&exchange->visit, &answer, error)
                        : app_ask(&exchange->visit, answer.task, exchange_field(exchange, "about"),
                                  answer.text, error)))
        return reply_with_form(exchange, show_own, error);
    reply_redirect(exchange, path_of(exchange, 0, ""));
    return true;
}

static void add_row(Html *html, Exchange *exchange, const StaffRequest *each) {
    const Request *request = &each->request;
    html_add(html, "<tr><th scope=\"row\"><a class=\"sentence\" href=\"%s\">%s</a></th><td>",
             link_to(exchange, "%s", path_of(exchange, request->number, "")), request->about);
    add_marked(html, &each->who);
    html_add(html, "</td><td>");
    add_state(html, request->state);
    html_add(html, "</td><td class=\"wide\">");
    add_time(html, exchange, request->posts.items[request->posts.count - 1].time);
    html_add(html, "</td></tr>");
}

static void add_list(Html *html, Exchange *exchange, const StaffRequests *requests) {
    begin_table(html, "Regrade requests");
    html_add(html, "<table id=\"requests\"><thead><tr><th scope=\"col\">About</th><th "
                   "scope=\"col\">From</th><th scope=\"col\">State</th><th scope=\"col\" "
                   "class=\"wide\">Last message</th></tr></thead><tbody>");
    for (RequestState state = 0; state <= REQUEST_CLOSED; state++)
        VEC_EACH (each, requests)
            if (each->request.state == state)
                add_row(html, exchange, each);
    end_table(html);
}

bool page_requests(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    TaskCard card;
    StaffRequests requests;
    if (!add_header_of(&card, &html, exchange, task, error) ||
        !app_staff_requests(&requests, &exchange->visit, task, NULL, error))
        return false;
    if (requests.count)
        add_list(&html, exchange, &requests);
    else
        html_add(&html, "<p class=\"empty\">None of your students has asked for a regrade.</p>");
    reply_marking_page(exchange, title_in_task(exchange, &card, "Requests"), NULL, &html);
    return true;
}

bool add_waiting_requests(Html *html, Exchange *exchange, const char *task, Error *error) {
    StaffRequests requests;
    size_t waiting = 0;
    if (!app_staff_requests(&requests, &exchange->visit, task, NULL, error))
        return false;
    VEC_EACH (each, &requests)
        waiting += each->request.state == REQUEST_WAITING;
    if (waiting)
        html_add(html, "<p class=\"note part\"><b>%s:</b> <a href=\"%s\">%s</a> to answer.</p>",
                 task, link_to(exchange, "/staff/requests/%s", url_escaped(&exchange->arena, task)),
                 counted(&exchange->arena, waiting, "regrade request"));
    return true;
}

static void add_tools(Html *html, Exchange *exchange, const StaffRequest *found) {
    begin_post(html, exchange, "replay", path_of(exchange, found->request.number, "/replay"));
    html_add(html,
             "<p class=\"actions\"><a class=\"button\" href=\"%s\">Open the hand-in</a><button "
             "class=\"button\">Replay its tests</button></p></form>",
             link_to(exchange, "%s", marking_path(exchange, found->who.key, "")));
}

static void add_answering(Html *html, Exchange *exchange, const Request *request) {
    begin_post(html, exchange, "answer", path_of(exchange, request->number, ""));
    html_add(html, "<div class=\"fields\">");
    add_text_field(html, exchange, request->number, "Your answer");
    html_add(html, "</div><p class=\"actions\"><button class=\"button primary\">Answer</button>"
                   "<button class=\"button\" name=\"close\" value=\"1\">Answer and close</button>"
                   "<span class=\"muted\">An answer changes no points.</span></p></form>");
}

static bool show_thread(Exchange *exchange, const Error *refusal, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    StaffRequests found;
    bool is_replaying = false;
    if (!app_staff_requests(&found, &exchange->visit, task, number_of(exchange), error))
        return false;
    const Request *request = &found.items->request;
    html_add(&html,
             "<div class=\"requests\"><div class=\"top marked\"><div><p class=\"kicker\"><a "
             "href=\"%s\">Requests · %s</a></p><h1>",
             link_to(exchange, "%s", path_of(exchange, 0, "")), task);
    add_marked(&html, &found.items->who);
    html_add(&html, "</h1></div>");
    add_tools(&html, exchange, found.items);
    html_add(&html, "</div>");
    add_refusal(&html, refusal);
    html_add(&html, "<section class=\"card request\"><h2><span>About %s</span> ", request->about);
    add_state(&html, request->state);
    html_add(&html, "</h2>");
    add_posts(&html, exchange, request, found.items->who.label);
    add_answering(&html, exchange, request);
    html_add(&html, "</section></div>");
    VEC_EACH (post, &request->posts)
        is_replaying = is_replaying || !post->text;
    if (refusal || !is_replaying)
        reply_marking_page(exchange, "A regrade request", refusal, &html);
    else
        frame_reply(exchange,
                    &(Frame){.title = "A regrade request", .has_marking = true, .is_polled = true},
                    &html);
    return true;
}

bool page_request(Exchange *exchange, Error *error) {
    return show_thread(exchange, NULL, error);
}

bool post_answer(Exchange *exchange, Error *error) {
    Answer answer = answer_in_form(exchange);
    if (!app_site_answer(&exchange->visit, &answer, error))
        return reply_with_form(exchange, show_thread, error);
    reply_redirect(exchange, path_of(exchange, 0, ""));
    return true;
}

bool post_replay(Exchange *exchange, Error *error) {
    if (!app_ask_for_replay(&exchange->visit, exchange->steps.items[0], number_of(exchange), error))
        return false;
    reply_redirect(exchange, arena_format(&exchange->arena, "%s/%s", path_of(exchange, 0, ""),
                                          url_escaped(&exchange->arena, number_of(exchange))));
    return true;
}
