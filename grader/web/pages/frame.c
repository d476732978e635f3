#include "web/pages/frame.h"

#include "base/clock.h"
#include "web/gate.h"

const char *link_to(Exchange *exchange, const char *format, ...) {
    Buf link = {0};
    va_list arguments;
    buf_add_text(&link, exchange->options->prefix);
    va_start(arguments, format);
    buf_format_list(&link, format, arguments);
    va_end(arguments);
    return buf_finish(&link, &exchange->arena);
}

void add_form_token(Html *html, Exchange *exchange) {
    html_add(html, "<input type=\"hidden\" name=\"" FORM_TOKEN "\" value=\"%s\">",
             gate_form_token(exchange));
}

void add_time(Html *html, Exchange *exchange, int64_t time) {
    html_add(html, "<time datetime=\"%s\">%s</time>", clock_iso_text(&exchange->arena, time),
             visit_format_time(&exchange->visit, time));
}

static void add_bar(Html *html, Exchange *exchange) {
    const Person *person = &exchange->visit.person;
    html_add(html, "<header class=\"bar\"><a href=\"%s\">%s</a>", link_to(exchange, "/"),
             exchange->visit.site ? visit_course_name(&exchange->visit) : "pargrade");
    if (person_is_staff(person))
        html_add(html, " <a href=\"%s\">Staff</a>", link_to(exchange, "/staff"));
    if (person->role != AS_NOBODY)
        html_add(html, " <a href=\"%s\"><bdi>%s</bdi></a>", link_to(exchange, "/account"),
                 person->name[0] ? person->name : person->id);
    html_add(html, "</header>\n");
}

void frame_reply(Exchange *exchange, unsigned status, const char *title, const Html *content) {
    SCOPED(html_dispose) Html page = {0};
    html_add(&page,
             "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<meta "
             "name=\"robots\" content=\"noindex\">\n"
             "<title>%s</title>\n<link rel=\"icon\" href=\"data:,\">\n<link rel=\"stylesheet\" "
             "href=\"%s\">\n<link rel=\"stylesheet\" href=\"%s\">\n</head>\n<body>\n",
             title, link_to(exchange, "/assets/style.css"), link_to(exchange, "/assets/site.css"));
    add_bar(&page, exchange);
    html_append(&page, content);
    html_add(&page, "\n</body>\n</html>\n");
    buf_add(&exchange->reply, buf_bytes(&page.markup));
    reply_as(exchange, status, "text/html; charset=utf-8");
}

void frame_reply_refusal(Exchange *exchange, unsigned status, const char *text) {
    SCOPED(html_dispose) Html html = {0};
    const char *title = status == 401   ? "Sign in"
                        : status == 404 ? "Not found"
                                        : "That did not work";
    html_add(&html, "<main><h1>%s</h1><p class=\"sentence\">%s.</p></main>", title, text);
    frame_reply(exchange, status, title, &html);
}

void frame_reply_report(Exchange *exchange) {
    reply_header(exchange, "Content-Security-Policy",
                 "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
                 "img-src data:; frame-ancestors 'none'");
    reply_as(exchange, 200, "text/html; charset=utf-8");
}
