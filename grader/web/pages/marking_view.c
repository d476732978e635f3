// One hand-in: its code beside its results, with the forms that mark it.
#include "web/pages/marking.h"
#include "web/routes.h"

#include "base/path.h"

enum { MOST_FILES_LISTED = 200 };

static const char *own_path(Exchange *exchange, const char *rest) {
    return marking_path(exchange, hand_in_of(exchange).key, rest);
}

static void add_step(Html *html, Exchange *exchange, const char *key, const char *name,
                     const char *shortcut) {
    if (key)
        html_add(html,
                 "<a class=\"button\" href=\"%s\" data-key=\"%s\">%s <kbd "
                 "aria-hidden=\"true\">%s</kbd></a>",
                 link_to(exchange, "%s", marking_path(exchange, key, "")), shortcut, name,
                 shortcut);
}

static void add_heading(Html *html, Exchange *exchange, const MarkingView *view) {
    const Grade *grade = &view->grade;
    html_add(html,
             "<div class=\"top marked\"><div><p class=\"kicker\"><a href=\"%s\">Marking · "
             "%s</a></p><h1>",
             link_to(exchange, "%s", marking_path(exchange, NULL, "")), grade->tests.task);
    add_marked(html, &view->who);
    html_add(html, "</h1></div><p class=\"standing\">");
    add_marking_state(html, view->state);
    add_standing(html, grade);
    if (grade->late)
        html_add(html, "<span class=\"badge part\">late</span>");
    add_points(html, &exchange->arena, grade);
    html_add(html, "%s</p><nav aria-label=\"Hand-ins\">", grade->complete ? "" : " so far");
    add_step(html, exchange, view->previous, "Previous", "k");
    add_step(html, exchange, view->next, "Next", "j");
    html_add(html, "</nav></div>");
}

static void add_holds(Html *html, const Grade *grade) {
    VEC_EACH (hold, &grade->holds)
        if (hold->kind == HOLD_DEDUCTION)
            html_add(html, "<p class=\"note part\"><b>Points were taken off another version.</b> "
                           "The score is held. Remove each such comment, and make it again if it "
                           "is still true.</p>");
        else if (hold->kind != HOLD_UNMARKED)
            html_add(html, "<p class=\"note pending\"><b>Held:</b> %s.</p>", hold->text);
}

static void add_comment_form(Html *html, Exchange *exchange, const MarkingView *view) {
    CommentOptions typed = comment_in_form(exchange);
    // A line's number means nothing in other code.
    const char *place = string_equal(typed.version, view->version) ? typed.place : NULL;
    Strings items = {0};
    VEC_EACH (mark, &view->marks)
        *VEC_ADD(&exchange->arena, &items) = mark->item;
    html_add(html, "<div id=\"composer\" class=\"card\"><h3>Comment on <span id=\"where\">the line "
                   "that you choose</span></h3>");
    begin_post(html, exchange, "comment", own_path(exchange, "/comments"));
    html_add(html, "<input type=\"hidden\" name=\"version\" value=\"%s\"><div class=\"fields\">",
             view->version);
    add_wording_fields(html, &typed.wording, &items);
    html_add(html,
             "<label class=\"tick\"><input type=\"checkbox\" name=\"reusable\"%s> Keep for "
             "reuse</label><button class=\"button primary\">Add the comment</button></div>"
             "<p class=\"choices\"><label class=\"tick\"><input type=\"radio\" name=\"place\" "
             "value=\"\"%s> On the whole hand-in</label>",
             typed.is_reusable ? " checked" : "", place ? "" : " checked");
    if (place)
        html_add(html,
                 "<label class=\"tick\"><input type=\"radio\" name=\"place\" value=\"%s\" "
                 "checked> On %s</label>",
                 place, place);
    html_add(html, "</p></form></div>");
}

static void add_files(Html *html, Exchange *exchange, const Strings *files) {
    html_add(html, "<details class=\"more\"><summary>Download from the hand-in: %s</summary><ul>",
             counted(&exchange->arena, files->count, "file"));
    for (size_t i = 0; i < files->count && i < MOST_FILES_LISTED; i++)
        html_add(html, "<li><a href=\"%s?path=%s\">%s</a></li>",
                 link_to(exchange, "%s", own_path(exchange, "/file")),
                 url_escaped(&exchange->arena, files->items[i]), files->items[i]);
    if (files->count > MOST_FILES_LISTED)
        html_add(html, "<li>and %zu more</li>", files->count - MOST_FILES_LISTED);
    html_add(html, "</ul></details>");
}

static const char *mark_field(Exchange *exchange, const char *name, size_t item) {
    return exchange_field(exchange, arena_format(&exchange->arena, "%s-%zu", name, item));
}

// After a refusal, only what the marker had changed takes the place of what is there now.
static const char *value_of(Exchange *exchange, const char *name, size_t item, const char *now) {
    const char *typed = mark_field(exchange, name, item);
    const char *had = mark_field(exchange, arena_format(&exchange->arena, "had-%s", name), item);
    return typed == had || string_equal(typed, had) ? now : typed;
}

static void add_mark_fields(Html *html, Exchange *exchange, const ItemMark *item, size_t i) {
    Arena *arena = &exchange->arena;
    const Decision *mark = item->mark;
    const char *points = mark ? arena_format(arena, "%.10g", mark->points) : "";
    const char *remark = mark && !string_equal(mark->reason, NO_REMARK) ? mark->reason : "";
    html_add(html,
             "<fieldset><legend>%s</legend><input type=\"hidden\" name=\"item-%zu\" value=\"%s\">"
             "<input type=\"hidden\" name=\"shown-%zu\" value=\"%lld\">"
             "<input type=\"hidden\" name=\"had-points-%zu\" value=\"%s\">"
             "<input type=\"hidden\" name=\"had-remark-%zu\" value=\"%s\">",
             item->item, i, item->item, i, mark ? (long long)mark->number : 0, i, points, i,
             remark);
    html_add(html,
             "<input name=\"points-%zu\" type=\"number\" min=\"0\" max=\"%s\" step=\"any\" "
             "value=\"%s\" aria-label=\"Points for %s\"%s><span class=\"muted\">/ %s</span>"
             "<input name=\"remark-%zu\" value=\"%s\" placeholder=\"Remark\" maxlength=\"1000\" "
             "aria-label=\"Remark on %s\"><small>",
             i, points_text(arena, item->most), value_of(exchange, "points", i, points), item->item,
             i ? "" : " data-key=m", points_text(arena, item->most), i,
             value_of(exchange, "remark", i, remark), item->item);
    if (mark)
        html_add(html, "<bdi>%s</bdi> gave %s. ", mark->user, points);
    if (item->deducted > 0)
        html_add(html, "Comments then take %s off this mark.", points_text(arena, item->deducted));
    html_add(html, "</small></fieldset>");
}

static void add_rubric(Html *html, Exchange *exchange, const MarkingView *view) {
    if (!view->marks.count)
        return;
    html_add(html, "<section id=\"rubric\"><h2>Rubric</h2><div class=\"card\">");
    if (view->state == MARKING_CHANGED)
        html_add(html, "<p class=\"note part\">The work has changed. Saving gives the marks for "
                       "this version.</p>");
    begin_post(html, exchange, "marks", own_path(exchange, "/marks"));
    html_add(html, "<input type=\"hidden\" name=\"version\" value=\"%s\">", view->version);
    for (size_t i = 0; i < view->marks.count; i++)
        add_mark_fields(html, exchange, &view->marks.items[i], i);
    html_add(html, "<p class=\"actions\"><button class=\"button primary\" name=\"then\" "
                   "value=\"next\">Save, and mark the next</button><button "
                   "class=\"button\">Save</button></p></form></div></section>");
}

static void add_deductions(Html *html, Exchange *exchange, const MarkingView *view) {
    html_add(html,
             "<section id=\"deductions\"><h2>Reusable deductions <a href=\"%s\">Edit them</a></h2>",
             link_to(exchange, "/staff/deductions/%s",
                     url_escaped(&exchange->arena, view->grade.tests.task)));
    if (!view->deductions.count)
        html_add(html, "<p class=\"muted\">A comment that you keep for reuse appears here, for all "
                       "markers.</p>");
    add_deduction_buttons(html, &exchange->arena, &view->deductions, &view->grade.comments);
    html_add(html, "</section>");
}

static void add_comments(Html *html, Exchange *exchange, const Comments *comments) {
    if (!comments->count)
        return;
    html_add(html, "<section id=\"comments\"><h2>Comments</h2>");
    begin_post(html, exchange, NULL, own_path(exchange, "/removals"));
    html_add(html, "<ul class=\"card flush comments\">");
    VEC_EACH (comment, comments) {
        const char *place = comment->place ? comment->place : "The whole hand-in";
        html_add(html,
                 "<li><button class=\"plain\" name=\"comment\" value=\"%lld\">Remove<span "
                 "class=\"unseen\"> the comment on %s</span></button><p class=\"where\">%s",
                 (long long)comment->decision, place, place);
        if (comment->is_earlier)
            html_add(html, " <span class=\"badge part\">on another version</span>");
        if (comment->is_earlier && comment->quote)
            html_add(html, " <code>%s</code>", comment->quote);
        html_add(html, "</p><p class=\"words\">");
        add_comment_cost(html, &exchange->arena, comment);
        html_add(html, "%s <small>%s</small></p></li>", comment->text, comment->by);
    }
    html_add(html, "</ul></form></section>");
}

static void add_failures(Html *html, Exchange *exchange, const MarkingView *view) {
    VEC_EACH (failure, &view->failures) {
        html_add(html, "<p class=\"note alike\">");
        add_verdict(html, failure->verdict);
        html_add(html, " <a href=\"%s/%zu\">Comment for all who failed in this way</a></p>",
                 link_to(exchange, "%s", own_path(exchange, "/alike")), failure->run + 1);
    }
}

static void add_keys(Html *html) {
    html_add(html,
             "<p class=\"keys muted\" hidden><span><kbd>j</kbd> <kbd>k</kbd> next, previous</span> "
             "<span><kbd>l</kbd> <kbd>↑</kbd> <kbd>↓</kbd> choose a line</span> <span><kbd>c</kbd> "
             "comment</span> <span><kbd>1</kbd>–<kbd>9</kbd> deduct</span> <span><kbd>m</kbd> "
             "marks</span> "
             "<span><kbd>Ctrl</kbd> <kbd>Enter</kbd> send</span> <span><kbd>Esc</kbd> leave a "
             "field</span></p>");
}

static bool show(Exchange *exchange, const Error *refusal, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    SCOPED(html_dispose) Html code = {0};
    SCOPED(html_dispose) Html results = {0};
    MarkingView view;
    if (!app_marking_view(&view, &code, &results, &exchange->visit, hand_in_of(exchange), error))
        return false;
    add_heading(&html, exchange, &view);
    add_refusal(&html, refusal);
    add_holds(&html, &view.grade);
    html_add(&html, "<div class=\"marking\"><section id=\"code\"><h2>Code</h2>");
    html_append(&html, &code);
    add_comment_form(&html, exchange, &view);
    add_files(&html, exchange, &view.files);
    add_keys(&html);
    html_add(&html, "</section><div class=\"beside\">");
    add_rubric(&html, exchange, &view);
    add_deductions(&html, exchange, &view);
    add_comments(&html, exchange, &view.grade.comments);
    add_failures(&html, exchange, &view);
    html_append(&html, &results);
    html_add(&html, "</div></div>");
    reply_marking_page(exchange, arena_format(&exchange->arena, "Marking %s", view.who.label),
                       refusal, &html);
    return true;
}

bool page_marking(Exchange *exchange, Error *error) {
    return show(exchange, NULL, error);
}

static bool go_back_if(bool was_done, Exchange *exchange, Error *error) {
    if (was_done)
        reply_redirect(exchange, own_path(exchange, ""));
    return was_done || reply_with_form(exchange, show, error);
}

bool post_comment(Exchange *exchange, Error *error) {
    CommentOptions comment = comment_in_form(exchange);
    return go_back_if(app_site_comment(&exchange->visit, hand_in_of(exchange), &comment, error),
                      exchange, error);
}

bool post_removal(Exchange *exchange, Error *error) {
    return go_back_if(app_site_remove_comment(&exchange->visit, hand_in_of(exchange),
                                              exchange_field(exchange, "comment"), error),
                      exchange, error);
}

bool post_marks(Exchange *exchange, Error *error) {
    const char *next, *item;
    GivenMarks marks = {0};
    for (size_t i = 0; (item = mark_field(exchange, "item", i)); i++)
        *VEC_ADD(&exchange->arena, &marks) =
            (GivenMark){item, mark_field(exchange, "points", i), mark_field(exchange, "remark", i),
                        mark_field(exchange, "shown", i)};
    bool was_done = app_site_mark(&exchange->visit, hand_in_of(exchange),
                                  comment_in_form(exchange).version, &marks, error);
    if (!was_done || !exchange_field(exchange, "then"))
        return go_back_if(was_done, exchange, error);
    if (!app_next_to_mark(&next, &exchange->visit, hand_in_of(exchange), error))
        return false;
    reply_redirect(exchange, marking_path(exchange, next, ""));
    return true;
}

// Never as a page of this site: it is a student's.
bool serve_handed_in_file(Exchange *exchange, Error *error) {
    const char *path = pairs_find(&exchange->query, "path");
    if (!app_handed_in_file(&exchange->reply, &exchange->visit, hand_in_of(exchange),
                            path ? path : "", error))
        return false;
    reply_header(exchange, "Content-Disposition", "attachment; filename*=UTF-8''%s",
                 url_escaped(&exchange->arena, path_name(path ? path : "")));
    reply_as(exchange, 200, "application/octet-stream");
    return true;
}
