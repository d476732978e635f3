// One comment for all who failed in the same way.
#include "web/pages/marking.h"
#include "web/routes.h"

static const char *run_of(const Exchange *exchange) {
    return exchange->steps.items[2];
}

static Strings spared_in_form(Exchange *exchange) {
    Strings keys = {0};
    VEC_EACH (field, &exchange->fields)
        if (string_equal(field->name, "spare"))
            *VEC_ADD(&exchange->arena, &keys) = buf_text(&field->content);
    return keys;
}

static void add_hand_ins(Html *html, Exchange *exchange, const AlikeGroup *group) {
    Strings spared = spared_in_form(exchange);
    html_add(html, "<section><h2>Who gets it</h2>");
    begin_table(html, "The group");
    html_add(html, "<table><thead><tr><th scope=\"col\">Hand-in</th><th scope=\"col\">Where it "
                   "goes</th><th scope=\"col\" class=\"num\">Leave out</th></tr></thead><tbody>");
    VEC_EACH (each, &group->hand_ins) {
        html_add(html, "<tr><th scope=\"row\"><a href=\"%s\">",
                 link_to(exchange, "%s", marking_path(exchange, each->who.key, "")));
        add_marked(html, &each->who);
        html_add(html,
                 "</a></th><td class=\"where\">%s <code>%s</code></td><td class=\"num\"><input "
                 "type=\"checkbox\" form=\"comment\" name=\"spare\" value=\"%s\" "
                 "aria-label=\"Leave out %s\"%s></td></tr>",
                 each->place ? each->place : "The whole hand-in", each->quote, each->who.key,
                 each->who.label, strings_contain(&spared, each->who.key) ? " checked" : "");
    }
    end_table(html);
    if (group->others)
        html_add(html, "<p class=\"muted\">%s of other markers failed in this way too.</p>",
                 counted(&exchange->arena, group->others, "hand-in"));
    html_add(html, "</section>");
}

static void add_form(Html *html, Exchange *exchange, const AlikeGroup *group) {
    Wording typed = wording_in_form(exchange);
    html_add(html, "<section><h2>The comment</h2><div class=\"card\">");
    begin_post(html, exchange, "comment",
               marking_path(exchange, hand_in_of(exchange).key,
                            arena_format(&exchange->arena, "/alike/%zu", group->failure.run + 1)));
    html_add(html, "<input type=\"hidden\" name=\"version\" value=\"%s\"><div class=\"fields\">",
             group->version);
    add_wording_fields(html, &typed, &group->items);
    html_add(html, "<button class=\"button primary\">Give it to the group</button></div></form>"
                   "<p class=\"muted\">It is kept as a reusable deduction, so one edit changes it "
                   "for all of them.</p></div>");
    if (group->deductions.count)
        html_add(html, "<h3>Or give them one that is there</h3>");
    add_deduction_buttons(html, &exchange->arena, &group->deductions, &(Comments){0});
    html_add(html, "</section>");
}

static bool show(Exchange *exchange, const Error *refusal, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    HandInKey hand_in = hand_in_of(exchange);
    AlikeGroup group;
    if (!app_alike_group(&group, &exchange->visit, hand_in, run_of(exchange), error))
        return false;
    html_add(
        &html,
        "<div class=\"top marked\"><div><p class=\"kicker\"><a href=\"%s\">Marking · %s</a></p>"
        "<h1>%s failed in this way</h1><p class=\"lede\">",
        link_to(exchange, "%s", marking_path(exchange, NULL, "")), hand_in.task,
        counted(&exchange->arena, group.hand_ins.count, "hand-in"));
    add_verdict(&html, group.failure.verdict);
    html_add(&html, " %s%s%s</p></div></div>", group.failure.where,
             group.failure.where[0] ? ": " : "", group.failure.summary);
    add_refusal(&html, refusal);
    html_add(&html, "<div class=\"marking\">");
    add_hand_ins(&html, exchange, &group);
    add_form(&html, exchange, &group);
    html_add(&html, "</div>");
    reply_marking_page(exchange, "A group", refusal, &html);
    return true;
}

bool page_alike(Exchange *exchange, Error *error) {
    return show(exchange, NULL, error);
}

bool post_alike(Exchange *exchange, Error *error) {
    CommentOptions comment = comment_in_form(exchange);
    Strings spared = spared_in_form(exchange);
    HandInKey hand_in = hand_in_of(exchange);
    if (!app_site_comment_on_alike(&exchange->visit, hand_in, run_of(exchange), &comment, &spared,
                                   error))
        return reply_with_form(exchange, show, error);
    reply_redirect(exchange, marking_path(exchange, hand_in.key, ""));
    return true;
}
