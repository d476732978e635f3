// The deductions that a task's markers reuse.
#include "web/pages/marking.h"
#include "web/routes.h"

static const char *own_path(Exchange *exchange) {
    return arena_format(&exchange->arena, "/staff/deductions/%s",
                        url_escaped(&exchange->arena, exchange->steps.items[0]));
}

static void add_deduction(Html *html, Exchange *exchange, const UsedDeduction *used,
                          const Strings *items) {
    Arena *arena = &exchange->arena;
    const Deduction *deduction = &used->deduction;
    const char *number = arena_format(arena, "%lld", (long long)deduction->number);
    bool was_sent = string_equal(exchange_field(exchange, "number"), number);
    Wording wording =
        was_sent ? wording_in_form(exchange)
                 : (Wording){deduction->text, arena_format(arena, "%.10g", deduction->points),
                             deduction->item};
    html_add(html, "<details class=\"card\"%s><summary><span class=\"words\">%s</span>",
             was_sent ? " open" : "", deduction->text);
    add_comment_cost(html, arena, &(Comment){.points = deduction->points, .item = deduction->item});
    html_add(html, "<span class=\"num\">on %s</span></summary>",
             counted(arena, used->students.count, "hand-in"));
    begin_post(html, exchange, NULL, own_path(exchange));
    html_add(html,
             "<input type=\"hidden\" name=\"number\" value=\"%s\"><input type=\"hidden\" "
             "name=\"edit\" value=\"%lld\"><div class=\"fields\">",
             number, (long long)deduction->edit);
    add_wording_fields(html, &wording, items);
    html_add(html,
             "<label class=\"grows\">Why it changes<input name=\"why\" required maxlength=\"1000\" "
             "value=\"%s\"></label></div><p class=\"actions\"><button class=\"button primary\">"
             "Change it for everyone</button><button class=\"button\" name=\"withdraw\" "
             "value=\"1\">Withdraw it from everyone</button></p></form></details>",
             was_sent ? exchange_field(exchange, "why") : "");
}

static bool show(Exchange *exchange, const Error *refusal, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    Wording typed = {0};
    DeductionList list;
    if (!exchange_field(exchange, "number"))
        typed = wording_in_form(exchange);
    if (!app_site_deductions(&list, &exchange->visit, task, error))
        return false;
    html_add(
        &html,
        "<div class=\"top marked\"><div><p class=\"kicker\"><a href=\"%s\">Marking · %s</a></p>"
        "<h1>Reusable deductions</h1><p class=\"lede\">Each costs a hand-in once, however "
        "many of its lines have it.</p></div></div>",
        link_to(exchange, "%s", marking_path(exchange, NULL, "")), task);
    add_refusal(&html, refusal);
    html_add(&html, "<section>");
    VEC_EACH (used, &list.deductions)
        add_deduction(&html, exchange, used, &list.items);
    if (!list.deductions.count)
        html_add(&html, "<p class=\"empty\">There is none yet.</p>");
    html_add(&html, "</section><section><h2>A new one</h2><div class=\"card\">");
    begin_post(&html, exchange, "new", own_path(exchange));
    html_add(&html, "<div class=\"fields\">");
    add_wording_fields(&html, &typed, &list.items);
    html_add(&html,
             "<button class=\"button primary\">Add it</button></div></form></div></section>");
    reply_marking_page(exchange, "Reusable deductions", refusal, &html);
    return true;
}

bool page_deductions(Exchange *exchange, Error *error) {
    return show(exchange, NULL, error);
}

bool post_deduction(Exchange *exchange, Error *error) {
    Wording wording = wording_in_form(exchange);
    DeductionChange change = {exchange->steps.items[0], exchange_field(exchange, "number"),
                              exchange_field(exchange, "edit"), exchange_field(exchange, "why"),
                              exchange_field(exchange, "withdraw") ? NULL : &wording};
    wording.points = wording.points ? wording.points : "0";
    if (!app_site_change_deduction(&exchange->visit, &change, error))
        return reply_with_form(exchange, show, error);
    reply_redirect(exchange, own_path(exchange));
    return true;
}
