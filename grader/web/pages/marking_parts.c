#include "web/pages/marking.h"

enum { DEDUCTIONS_WITH_KEYS = 9 };

HandInKey hand_in_of(const Exchange *exchange) {
    return (HandInKey){exchange->steps.items[0], exchange->steps.items[1]};
}

const char *marking_path(Exchange *exchange, const char *key, const char *rest) {
    Arena *arena = &exchange->arena;
    return arena_format(arena, "/staff/marking/%s%s%s%s",
                        url_escaped(arena, exchange->steps.items[0]), key ? "/" : "",
                        key ? url_escaped(arena, key) : "", rest);
}

void begin_post(Html *html, Exchange *exchange, const char *id, const char *path) {
    html_add(html, "<form method=\"post\" action=\"%s\"", link_to(exchange, "%s", path));
    if (id)
        html_add(html, " id=\"%s\"", id);
    html_add(html, ">");
    add_form_token(html, exchange);
}

// If the page itself is not the visitor's to see, that is the answer.
bool reply_with_form(Exchange *exchange, FormPage *page, Error *error) {
    SCOPED(error_dispose) Error refusal = *error;
    *error = (Error){0};
    if (refusal.kind != ERROR_SYSTEM)
        return page(exchange, &refusal, error);
    return fail(error, "%s", error_text(&refusal));
}

void add_refusal(Html *html, const Error *refusal) {
    if (refusal)
        html_add(html, "<p class=\"note bad sentence\" id=\"refusal\" role=\"alert\">%s.</p>",
                 error_text(refusal));
}

void reply_marking_page(Exchange *exchange, const char *title, const Error *refusal,
                        const Html *content) {
    unsigned status = !refusal                           ? 0
                      : refusal->kind == ERROR_FORBIDDEN ? 403
                      : refusal->kind == ERROR_NOT_FOUND ? 404
                                                         : 400;
    frame_reply(exchange,
                &(Frame){.title = title, .status = status, .has_marking = true, .has_tables = true},
                content);
}

void add_marked(Html *html, const Marked *who) {
    html_add(html, "<bdi>%s</bdi>", who->label);
    if (who->id)
        html_add(html, " <bdi class=\"muted id\">%s</bdi>", who->id);
}

void add_marking_state(Html *html, MarkingState state) {
    static const char *const tones[] = {"none", "soon", "part", "good"};
    html_add(html, "<span class=\"badge %s\">%s</span>", tones[state], marking_state_name(state));
}

void add_wording_fields(Html *html, const Wording *wording, const Strings *items) {
    html_add(html,
             "<label class=\"whole-row\">What the student reads<textarea name=\"text\" rows=\"2\" "
             "maxlength=\"4000\" required>\n%s</textarea></label><label>Take off<input "
             "name=\"points\" type=\"number\" min=\"0\" step=\"any\" placeholder=\"0\" "
             "value=\"%s\"></label>",
             wording->text, wording->points);
    if (!items->count)
        return;
    html_add(html, "<label>From<select name=\"item\"><option value=\"\">the score</option>");
    VEC_EACH (item, items)
        html_add(html, "<option value=\"%s\"%s>%s</option>", *item,
                 string_equal(*item, wording->item) ? " selected" : "", *item);
    html_add(html, "</select></label>");
}

Wording wording_in_form(const Exchange *exchange) {
    const char *text = exchange_field(exchange, "text"), *item = exchange_field(exchange, "item"),
               *points = exchange_field(exchange, "points");
    return (Wording){text ? text : "", points, item ? item : ""};
}

static bool is_used(const Deduction *deduction, const Comments *comments) {
    VEC_EACH (comment, comments)
        if (comment->deduction == deduction->number && !comment->is_earlier)
            return true;
    return false;
}

void add_deduction_buttons(Html *html, Arena *arena, const Deductions *deductions,
                           const Comments *used) {
    if (!deductions->count)
        return;
    html_add(html, "<ul class=\"reusable\">");
    VEC_EACH (deduction, deductions) {
        size_t place = (size_t)(deduction - deductions->items) + 1;
        html_add(html,
                 "<li><button form=\"comment\" formnovalidate name=\"deduction\" value=\"%lld\"",
                 (long long)deduction->number);
        if (place <= DEDUCTIONS_WITH_KEYS)
            html_add(html, " data-key=\"%zu\"><kbd aria-hidden=\"true\">%zu</kbd>", place, place);
        else
            html_add(html, ">");
        html_add(html, "<span class=\"words\">%s</span> ", deduction->text);
        if (is_used(deduction, used))
            html_add(html, "<span class=\"badge solid\">given</span> ");
        add_comment_cost(html, arena,
                         &(Comment){.points = deduction->points, .item = deduction->item});
        html_add(html, "</button></li>");
    }
    html_add(html, "</ul>");
}

CommentOptions comment_in_form(const Exchange *exchange) {
    const char *version = exchange_field(exchange, "version");
    return (CommentOptions){.place = exchange_field(exchange, "place"),
                            .deduction = exchange_field(exchange, "deduction"),
                            .wording = wording_in_form(exchange),
                            .is_reusable = exchange_field(exchange, "reusable") != NULL,
                            .version = version ? version : ""};
}
