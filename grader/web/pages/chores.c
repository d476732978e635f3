// A regrade with its preview, the similar pairs, and sending feedback. Each page follows the work
// while it is done.
#include "web/pages/chores.h"

#include "app/site_chores.h"
#include "web/pages/card.h"
#include "web/pages/forms.h"
#include "web/routes.h"

enum { LISTED_AT_ONCE = 5 };

static void add_state(Html *html, Exchange *exchange, const Chore *chore, const char *doing,
                      const char *done) {
    if (!chore->time)
        return;
    html_add(html, "<p class=\"%s\">",
             chore->is_waiting ? "note pending"
             : chore->fault    ? "note bad"
                               : "muted");
    if (chore->is_waiting)
        html_add(html, "<b>%s…</b> <bdi>%s</bdi> asked for it · ", doing, chore->user);
    else
        html_add(html, "%s for <bdi>%s</bdi> · ",
                 chore->fault ? arena_format(&exchange->arena, "%s failed", doing) : done,
                 chore->user);
    add_time(html, exchange, chore->time);
    if (chore->fault || chore->reason)
        html_add(html, ": %s", chore->fault ? chore->fault : chore->reason);
    html_add(html, "</p>");
}

static void add_button(Html *html, Exchange *exchange, const char *path, const char *text) {
    begin_form(html, exchange, path, NULL);
    html_add(html, "<button class=\"button\">%s</button></form>", text);
}

static const char *const tones[CHANGE_COUNT] = {"good", "bad", "none", "pending", "none", "none"};

static void add_moves(Html *html, Exchange *exchange, const char *task, const Changes *changes) {
    begin_table(html, "Who would move");
    html_add(
        html,
        "<table id=\"moves\"><thead><tr><th scope=\"col\">Student</th><th scope=\"col\">Change</th>"
        "<th scope=\"col\">Now</th><th scope=\"col\">After</th></tr></thead><tbody>");
    for (ChangeKind kind = 0; kind < CHANGE_NONE; kind++)
        for (const Change *each = changes->students; each < changes->students + changes->count;
             each++)
            if (each->kind == kind && each->id)
                html_add(html,
                         "<tr><th scope=\"row\"><a href=\"%s\"><bdi>%s</bdi></a> <bdi "
                         "class=\"muted wide\">%s</bdi></th>"
                         "<td><span class=\"badge %s\">%s</span></td><td>%s</td><td>%s</td></tr>",
                         link_to(exchange, "%s", student_path(exchange, task, each->id)), each->id,
                         each->name, tones[kind], change_kind_words(kind), each->before,
                         each->after);
    end_table(html);
}

static void add_preview(Html *html, Exchange *exchange, const char *task, const Chore *preview) {
    const Changes *changes = &preview->changes;
    size_t counts[CHANGE_COUNT] = {0};
    for (size_t i = 0; i < changes->count; i++)
        counts[changes->students[i].kind]++;
    html_add(html, "<div class=\"tiles\">");
    for (ChangeKind kind = 0; kind < CHANGE_COUNT; kind++)
        if (counts[kind] || kind <= CHANGE_DOWN)
            add_tile(html, kind <= CHANGE_DOWN && counts[kind] ? tones[kind] : "",
                     arena_format(&exchange->arena, "%zu", counts[kind]), change_kind_words(kind));
    html_add(html, "</div>");
    if (counts[CHANGE_NONE] < changes->count)
        add_moves(html, exchange, task, changes);
    html_add(html, "<div class=\"card\">");
    begin_form(html, exchange, staff_path(exchange, task, "regrade"), NULL);
    add_hidden(html, "stamp", preview->stamp);
    end_form_with_reason(html, "Apply the regrade");
    html_add(html, "</div>");
}

bool page_regrade(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    Regrading now;
    TaskCard card;
    if (!app_regrading(&now, &exchange->visit, task, error) ||
        !add_header_of(&card, &html, exchange, task, error))
        return false;
    bool is_busy = now.preview.is_waiting || now.regrade.is_waiting;
    html_add(
        &html,
        "<div class=\"panels\" id=\"chore\" data-live><div class=\"card\"><h2>Grade again</h2>");
    if (now.edit && !now.regrade.is_waiting)
        html_add(&html,
                 "<p class=\"note part\"><b>An edit waits:</b> %s. Nothing of this task is graded "
                 "until it is applied.</p>",
                 now.edit);
    html_add(&html, "<p>A preview grades the stored work with the task's present files, and "
                    "changes no score.</p>");
    add_state(&html, exchange, &now.regrade, "Regrading", "Regraded");
    add_state(&html, exchange, &now.preview, "Previewing", "Previewed");
    if (!is_busy && now.preview.time && !now.preview.fault && !now.preview_is_current)
        html_add(&html, "<p>The files have been edited since that preview.</p>");
    if (!is_busy)
        add_button(&html, exchange, staff_path(exchange, task, "regrade"),
                   "Preview who would move");
    html_add(&html, "</div>");
    if (!is_busy && now.preview_is_current)
        add_preview(&html, exchange, task, &now.preview);
    html_add(&html, "</div>");
    frame_reply(exchange,
                &(Frame){.title = title_in_task(exchange, &card, "Grade again"),
                         .is_waiting = is_busy,
                         .is_polled = is_busy},
                &html);
    return true;
}

bool post_regrade(Exchange *exchange, Error *error) {
    const char *task = exchange->steps.items[0], *stamp = exchange_field(exchange, "stamp");
    bool done = app_ask_for_chore(
        &exchange->visit, task, stamp ? CHORE_REGRADE : CHORE_PREVIEW,
        (Chore){.reason = exchange_field(exchange, "why"), .stamp = stamp}, error);
    return reply_to_form(exchange, done, staff_path(exchange, task, "regrade"), error);
}

static void add_outcome(Html *html, Arena *arena, const Chore *chore, const char *verb) {
    if (!chore->time || chore->is_waiting || chore->fault)
        return;
    html_add(html, "<p>%s %s.</p>", counted(arena, chore->sent, "bundle"), verb);
    if (!chore->left_out.count)
        return;
    html_add(html, "<details class=\"more\" %s><summary>%zu left out</summary><ul>",
             chore->left_out.count <= LISTED_AT_ONCE ? "open" : "", chore->left_out.count);
    VEC_EACH (line, &chore->left_out)
        html_add(html, "<li>%s</li>", *line);
    html_add(html, "</ul></details>");
}

static void add_zip(Html *html, Exchange *exchange, const char *task, const Chore *chore) {
    const char *path = staff_path(exchange, task, "feedback");
    html_add(html, "<div class=\"card\" id=\"zip\" data-live><h2>Feedback in a zip</h2><p>It has a "
                   "page and a text for each student to whom the task is released.</p>");
    add_state(html, exchange, chore, "Packing", "Packed");
    add_outcome(html, &exchange->arena, chore, "packed");
    if (!chore->is_waiting) {
        begin_form(html, exchange, path, NULL);
        if (chore->sent)
            html_add(html, "<a class=\"button primary\" href=\"%s.zip\">Download</a>",
                     link_to(exchange, "%s", path));
        html_add(html, "<button class=\"button\">Make %s zip</button></form>",
                 chore->sent ? "a new" : "the");
    }
    html_add(html, "</div>");
}

static void add_push(Html *html, Exchange *exchange, const char *task, const Feedback *feedback) {
    html_add(
        html,
        "<div class=\"card\" id=\"push\" data-live><h2>Feedback on a branch</h2><p>The same goes "
        "to the branch <code>%s</code> of their repositories, and cannot be called back.</p>",
        feedback->branch);
    add_state(html, exchange, &feedback->push, "Pushing", "Pushed");
    add_outcome(html, &exchange->arena, &feedback->push, "arrived");
    if (!feedback->push.is_waiting) {
        begin_form(html, exchange, staff_path(exchange, task, "feedback"), NULL);
        add_hidden(html, "push", "1");
        html_add(html, "<fieldset class=\"choices\"><legend>Also push to</legend>"
                       "<label><input type=\"checkbox\" name=\"on_top\"> a branch that others have "
                       "committed to</label>"
                       "<label><input type=\"checkbox\" name=\"public\"> a repository that anyone "
                       "can read</label></fieldset>");
        end_form_with_reason(html, "Push");
    }
    html_add(html, "</div>");
}

bool add_feedback(bool *is_busy, Html *html, Exchange *exchange, const char *task, Error *error) {
    Feedback feedback;
    if (!app_feedback(&feedback, &exchange->visit, task, error))
        return false;
    *is_busy = feedback.zip.is_waiting || feedback.push.is_waiting;
    html_add(html, "<div class=\"columns\">");
    add_zip(html, exchange, task, &feedback.zip);
    if (feedback.branch)
        add_push(html, exchange, task, &feedback);
    html_add(html, "</div>");
    return true;
}

bool post_feedback(Exchange *exchange, Error *error) {
    const char *task = exchange->steps.items[0];
    bool pushes = exchange_field(exchange, "push");
    Chore chore = {.reason = exchange_field(exchange, "why"),
                   .on_top = exchange_field(exchange, "on_top"),
                   .in_public = exchange_field(exchange, "public")};
    if (!app_ask_for_chore(&exchange->visit, task, pushes ? CHORE_PUSH : CHORE_ZIP, chore, error))
        return reply_to_form(exchange, false, staff_path(exchange, task, "release"), error);
    reply_redirect(exchange, staff_path(exchange, task, pushes ? "release#push" : "release#zip"));
    return true;
}

bool serve_feedback_zip(Exchange *exchange, Error *error) {
    const char *task = exchange->steps.items[0];
    if (!app_open_feedback_zip(&exchange->file, &exchange->file_size, &exchange->visit, task,
                               error))
        return false;
    reply_zip(exchange, arena_format(&exchange->arena, "%s-feedback", task));
    return true;
}

static void add_comparing(Html *html, Exchange *exchange, const char *task, const Chore *chore) {
    html_add(html,
             "<div class=\"panels card\"><h2>Similarity</h2><p>The hand-ins that count are "
             "compared with each "
             "other, on this machine. At most %d pairs are listed.</p>",
             PAIRS_ON_SITE);
    add_state(html, exchange, chore, "Comparing", "Compared");
    if (!chore->is_waiting)
        add_button(html, exchange, staff_path(exchange, task, "similarity"),
                   "Compare the hand-ins");
    html_add(html, "</div>");
}

bool page_similarity(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0}, part = {0};
    const char *task = exchange->steps.items[0], *path = exchange->steps.items[1];
    bool is_index = string_equal(path, "index.html");
    TaskCard card;
    Chore chore;
    if (!app_similarity_part(&chore, &part, &exchange->visit, task, path, error) ||
        !add_header_of(&card, &html, exchange, task, error))
        return false;
    bool is_busy = is_index && chore.is_waiting;
    html_add(&html, "<div id=\"chore\" data-live>");
    if (is_index)
        add_comparing(&html, exchange, task, &chore);
    html_add(&html, "<div id=\"report\">");
    if (!is_busy)
        html_append(&html, &part);
    html_add(&html, "</div></div>");
    frame_reply(exchange,
                &(Frame){.title = title_in_task(exchange, &card, "Similarity"),
                         .has_tables = is_index,
                         .is_waiting = is_busy,
                         .is_polled = is_busy},
                &html);
    return true;
}

bool post_similarity(Exchange *exchange, Error *error) {
    const char *task = exchange->steps.items[0];
    bool done = app_ask_for_chore(&exchange->visit, task, CHORE_SIMILARITY, (Chore){0}, error);
    return reply_to_form(exchange, done, staff_path(exchange, task, "similarity/index.html"),
                         error);
}
