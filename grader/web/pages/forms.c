#include "web/pages/forms.h"

#include "web/gate.h"

const char *staff_path(Exchange *exchange, const char *task, const char *rest) {
    return arena_format(&exchange->arena, "/staff/tasks/%s/%s", url_escaped(&exchange->arena, task),
                        rest);
}

const char *student_path(Exchange *exchange, const char *task, const char *student) {
    Arena *arena = &exchange->arena;
    return staff_path(exchange, task,
                      arena_format(arena, "staff/%s.html", html_file_stem(arena, student)));
}

void begin_form(Html *html, Exchange *exchange, const char *path, const char *id) {
    html_add(html, "<form class=\"fields\" method=\"post\" action=\"%s\"",
             link_to(exchange, "%s", path));
    if (id)
        html_add(html, " id=\"%s\"", id);
    html_add(html, ">");
    add_form_token(html, exchange);
}

void add_hidden(Html *html, const char *name, const char *value) {
    html_add(html, "<input type=\"hidden\" name=\"%s\" value=\"%s\">", name, value);
}

void add_text_field(Html *html, const char *label, const char *name, const char *example) {
    html_add(html,
             "<label>%s <input name=\"%s\" required maxlength=\"1000\" autocomplete=\"off\" "
             "placeholder=\"%s\"></label>",
             label, name, example);
}

void end_form_with_reason(Html *html, const char *button) {
    add_text_field(html, "Reason", "why", "");
    html_add(html, "<button class=\"button primary\">%s</button></form>", button);
}

void add_with_commands(Html *html, Arena *arena, const char *text) {
    Strings pieces = {0};
    strings_split(arena, &pieces, text, "`");
    for (size_t i = 0; i < pieces.count; i++)
        if (i % 2 != (text[0] == '`'))
            html_add(html, "<code>%s</code>", pieces.items[i]);
        else
            html_add(html, "%s", pieces.items[i]);
}

void add_advice(Html *html, Arena *arena, const char *text) {
    html_add(html, "<p class=\"sentence\">");
    add_with_commands(html, arena, text);
    html_add(html, "</p>");
}

Strings exchange_fields(Exchange *exchange, const char *name) {
    Strings values = {0};
    VEC_EACH (field, &exchange->fields)
        if (string_equal(field->name, name) && field->content.size)
            *VEC_ADD(&exchange->arena, &values) = buf_text(&field->content);
    return values;
}

// NULL for a field that nobody types into.
static const char *label_of(const Field *field) {
    static const Pair labels[] = {
        {"why", "Reason"}, {"time", "Time"}, {"points", "Points"}, {"ids", "Students"}};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (string_equal(field->name, labels[i].name))
            return labels[i].value;
    return NULL;
}

static void reply_form_again(Exchange *exchange, const char *path, const Error *error) {
    SCOPED(html_dispose) Html html = {0};
    html_add(&html,
             "<div class=\"narrow\"><div class=\"top\"><h1>Nothing was changed</h1></div><div "
             "class=\"card\">"
             "<p class=\"note bad sentence\" id=\"refusal\">%s.</p><form class=\"fields\" "
             "method=\"post\">",
             error_text(error));
    VEC_EACH (field, &exchange->fields)
        if (label_of(field))
            html_add(&html, "<label>%s <input name=\"%s\" value=\"%s\"></label>", label_of(field),
                     field->name, buf_text(&field->content));
        else
            add_hidden(&html, field->name, buf_text(&field->content));
    html_add(&html,
             "<button class=\"button primary\">Send again</button><a class=\"button\" "
             "href=\"%s\">Back to the page</a></form></div></div>",
             link_to(exchange, "%s", path));
    frame_reply(exchange, &(Frame){.title = "Nothing was changed", .status = 400}, &html);
}

bool reply_to_form(Exchange *exchange, bool done, const char *path, const Error *error) {
    if (done)
        reply_redirect(exchange, arena_format(&exchange->arena, "%s?done=1", path));
    else if (error->kind == ERROR_INPUT)
        reply_form_again(exchange, path, error);
    return exchange->status;
}

bool is_after_form(const Exchange *exchange) {
    return pairs_find(&exchange->query, "done");
}

void add_done_note(Html *html, const Exchange *exchange, const char *text) {
    if (is_after_form(exchange))
        html_add(html, "<p class=\"note good\" id=\"done\" role=\"status\">%s</p>", text);
}
