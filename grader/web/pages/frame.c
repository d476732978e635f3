#include "web/pages/frame.h"

#include "app/site_platform.h"
#include "base/clock.h"
#include "web/gate.h"
#include "web/sending.h"

#include <string.h>

const char *link_to(Exchange *exchange, const char *format, ...) {
    Buf link = {0};
    va_list arguments;
    buf_add_text(&link, exchange->options->prefix);
    va_start(arguments, format);
    buf_format_list(&link, format, arguments);
    va_end(arguments);
    return buf_finish(&link, &exchange->arena);
}

const char *link_to_task(Exchange *exchange, const char *task, const char *rest) {
    return link_to(exchange, "/tasks/%s%s", url_escaped(&exchange->arena, task), rest);
}

const char *link_to_class(Exchange *exchange, const char *task) {
    const char *name = url_escaped(&exchange->arena, task);
    return visit_hides_names(&exchange->visit, task)
               ? link_to(exchange, "/staff/marking/%s", name)
               : link_to(exchange, "/staff/tasks/%s/index.html", name);
}

void add_form_token(Html *html, Exchange *exchange) {
    html_add(html, "<input type=\"hidden\" name=\"" FORM_TOKEN "\" value=\"%s\">",
             gate_form_token(exchange));
}

void add_time(Html *html, Exchange *exchange, int64_t time) {
    add_instant(html, &exchange->arena, time, visit_format_time(&exchange->visit, time));
}

const char *person_called(const Person *person) {
    return person->name[0] ? person->name : person->id;
}

static const char *course_name(const Exchange *exchange) {
    return exchange->visit.site ? visit_course_name(&exchange->visit) : "pargrade";
}

// `names` are parted by spaces.
static void add_assets(Html *html, Exchange *exchange, const char *names) {
    for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' ')) {
        const char *link = link_to(exchange, "/assets/%.*s", (int)length, names);
        if (string_ends_with(link, ".css"))
            html_add(html, "<link rel=\"stylesheet\" href=\"%s\">\n", link);
        else if (memchr(names, '/', length)) // a library's, which expects no module
            html_add(html, "<script defer src=\"%s\"></script>\n", link);
        else
            html_add(html, "<script type=\"module\" src=\"%s\"></script>\n", link);
    }
}

static void add_head(Html *html, Exchange *exchange, const Frame *frame) {
    html_add(html,
             "<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
             "<meta name=\"robots\" content=\"noindex\">\n"
             "<title>%s · %s</title>\n<link rel=\"icon\" href=\"%s\">\n",
             frame->title, course_name(exchange), link_to(exchange, "/assets/logo.svg"));
    if (frame->is_waiting)
        html_add(html, "<noscript><meta http-equiv=\"refresh\" content=\"3\"></noscript>\n");
    add_assets(html, exchange, "style.css site.css site.js");
    if (person_is_staff(&exchange->visit.person) || exchange->viewed)
        add_assets(html, exchange, "staff.css");
    if (frame->has_tables)
        add_assets(html, exchange, "tables.js");
    if (frame->has_marking)
        add_assets(html, exchange, "marking.css marking.js");
    if (frame->has_editor)
        add_assets(html, exchange,
                   "codemirror/lib/codemirror.css desk.css codemirror/lib/codemirror.js "
                   "codemirror/mode/clike/clike.js codemirror/mode/python/python.js "
                   "codemirror/addon/runmode/runmode.js codemirror/addon/edit/matchbrackets.js "
                   "codemirror/addon/comment/comment.js desk.js");
    if (frame->has_formulas)
        add_assets(html, exchange, "katex/katex.min.css katex/katex.js formulas.js");
    html_add(html, "</head>\n");
}

static void add_place(Html *html, Exchange *exchange, const char *path, const char *name) {
    html_add(html, "<a href=\"%s\"%s>%s</a>", link_to(exchange, "%s", path),
             string_equal(exchange->path, path) ? " aria-current=page" : "", name);
}

static void add_masthead(Html *html, Exchange *exchange) {
    const Person *person = &exchange->visit.person;
    html_add(html,
             "<header class=\"masthead\"><a class=\"skip\" href=\"#main\">Skip to the content</a>"
             "<a class=\"course\" href=\"%s\"><img src=\"%s\" alt=\"\"><bdi>%s</bdi></a>",
             link_to(exchange, "/"), link_to(exchange, "/assets/logo.svg"), course_name(exchange));
    if (person->role != AS_NOBODY) {
        html_add(html, "<nav aria-label=\"Site\">");
        add_place(html, exchange, "/", "Tasks");
        if (person_is_staff(person) || exchange->viewed)
            add_place(html, exchange, "/staff", "Staff");
        if (person_is_staff(person) && visit_platform_name(&exchange->visit))
            add_place(html, exchange, "/staff/platform", visit_platform_name(&exchange->visit));
        add_place(html, exchange, "/account", "Account");
        html_add(html, "<bdi class=\"wide\">%s</bdi></nav>", person_called(person));
    }
    html_add(html, "</header>\n");
}

static void add_view_banner(Html *html, Exchange *exchange) {
    html_add(html,
             "<aside aria-label=\"Viewing as a student\"><form class=\"viewing\" method=\"post\" "
             "action=\"%s\"><span>Students' pages are "
             "shown as <b><bdi>%s</bdi></b> sees them, read-only.</span>",
             link_to(exchange, "/staff/view-as"), exchange->viewed);
    add_form_token(html, exchange);
    html_add(html, "<button class=\"plain\">Stop viewing</button></form></aside>");
}

void frame_reply(Exchange *exchange, const Frame *frame, const Html *content) {
    SCOPED(html_dispose) Html page = {0};
    html_add(&page, "<!DOCTYPE html>\n<html lang=\"en\">\n");
    add_head(&page, exchange, frame);
    html_add(&page, "<body data-now=\"%lld\" data-owner=\"%s\"%s>\n", (long long)clock_unix_time(),
             link_to(exchange, "/%s/%s/", course_name(exchange),
                     url_escaped(&exchange->arena,
                                 exchange->visit.person.id ? exchange->visit.person.id : "")),
             frame->is_polled ? " data-polled" : "");
    if (!frame->is_embedded)
        add_masthead(&page, exchange);
    if (exchange->viewed)
        add_view_banner(&page, exchange);
    html_add(&page, "<main id=\"main\">");
    html_append(&page, content);
    html_add(&page, "<p id=\"news\" class=\"unseen\" role=\"status\"></p>"
                    "<p id=\"offline\" role=\"status\"></p></main>\n</body>\n</html>\n");
    buf_add(&exchange->reply, buf_bytes(&page.markup));
    reply_as(exchange, frame->status ? frame->status : 200, "text/html; charset=utf-8");
}

void begin_notice(Html *html, const char *title) {
    html_add(html, "<div class=\"card notice\"><h1>%s</h1>", title);
}

static const char *title_of(unsigned status) {
    return status == 401   ? "Sign in"
           : status == 403 ? "Not allowed"
           : status == 404 ? "Not found"
           : status == 429 ? "Not now"
                           : "That did not work";
}

// Going back does not bring a form's text back in every browser.
static void add_unsent_text(Html *html, const Exchange *exchange) {
    VEC_EACH (field, &exchange->fields)
        if (string_starts_with(field->name, SOURCE_FIELD) && field->content.size &&
            exchange->received && exchange->visit.person.role == AS_STUDENT)
            html_add(html, "<h2>Your text of %s, so that it is not lost</h2><pre>\n%s</pre>",
                     field->name + strlen(SOURCE_FIELD), buf_text(&field->content));
}

static void add_provider(Html *html, Exchange *exchange) {
    const char *name = visit_provider_name(&exchange->visit);
    const char *back = string_equal(exchange->method, "GET") ? exchange->path : "";
    if (name)
        html_add(html, "<a class=\"button primary\" href=\"%s\">Sign in with %s</a>",
                 link_to(exchange, OIDC_START_PATH "?to=%s", url_escaped(&exchange->arena, back)),
                 name);
}

void frame_reply_refusal(Exchange *exchange, unsigned status, const char *text) {
    SCOPED(html_dispose) Html html = {0};
    begin_notice(&html, title_of(status));
    html_add(&html, "<p class=\"sentence\" id=\"refusal\">%s.</p>", text);
    if (status != 401)
        html_add(&html, "<a class=\"button\" href=\"%s\">To the tasks</a>", link_to(exchange, "/"));
    else
        add_provider(&html, exchange);
    html_add(&html, "</div>");
    add_unsent_text(&html, exchange);
    frame_reply(exchange, &(Frame){.title = title_of(status), .status = status}, &html);
}
