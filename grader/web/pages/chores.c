// A regrade with its preview, and the similar pairs. Both pages follow the work while it is done.
#include "app/site_chores.h"
#include "web/pages/card.h"
#include "web/pages/forms.h"
#include "web/routes.h"

static void add_state(Html *html, Exchange *exchange, const Chore *chore, const char *doing,
                      const char *done) {
    if (!chore->time)
        return;
    html_add(html, "<p class=\"%s\">",
             chore->is_waiting ? "note pending"
             : chore->fault    ? "note bad"
                               : "muted");
    if (chore->is_waiting)
        html_add(html, "<b>%s…</b> <bdi>%s</bdi> asked for it ", doing, chore->user);
    else
        html_add(html, "%s for <bdi>%s</bdi> ",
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
    bool done = app_ask_for_chore(&exchange->visit, task, stamp ? CHORE_REGRADE : CHORE_PREVIEW,
                                  exchange_field(exchange, "why"), stamp, error);
    return reply_to_form(exchange, done, staff_path(exchange, task, "regrade"), error);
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
    bool done = app_ask_for_chore(&exchange->visit, task, CHORE_SIMILARITY, NULL, NULL, error);
    return reply_to_form(exchange, done, staff_path(exchange, task, "similarity/index.html"),
                         error);
}
