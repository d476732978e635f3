// What a release would reveal and what speaks against it, and then the release.
#include "app/site_triage.h"
#include "web/pages/card.h"
#include "web/pages/chores.h"
#include "web/pages/forms.h"
#include "web/routes.h"

enum { MOST_NAMED = 40 };

static const char *const choice_names[] = {[RELEASE_TO_ALL] = "all",
                                           [RELEASE_TO_READY] = "ready",
                                           [RELEASE_DESPITE_DOUBTS] = "despite",
                                           [RELEASE_UNDONE] = "undo"};

static void add_names(Html *html, const Strings *names) {
    html_add(html, "<ul class=\"people\">");
    for (size_t i = 0; i < names->count && i < MOST_NAMED; i++)
        html_add(html, "<li><bdi>%s</bdi></li>", names->items[i]);
    if (names->count > MOST_NAMED)
        html_add(html, "<li>and %zu more</li>", names->count - MOST_NAMED);
    html_add(html, "</ul>");
}

static void add_counts(Html *html, Arena *arena, const ReleasePreview *preview) {
    size_t waiting = preview->readiness.not_ready.count;
    html_add(html, "<div class=\"tiles\">");
    add_tile(html, waiting < preview->students ? "good" : "",
             arena_format(arena, "%zu", preview->students - waiting), "ready");
    add_tile(html, waiting ? "part" : "", arena_format(arena, "%zu", waiting), "not ready");
    add_tile(html, "", arena_format(arena, "%zu", preview->readiness.released), "released already");
    html_add(html, "</div>");
}

static void add_tests(Html *html, const ReleasePreview *preview) {
    const Readiness *readiness = &preview->readiness;
    html_add(html, "<div class=\"card\"><h2>What students get</h2>");
    html_add(html, "<p>%s</p>",
             readiness->hidden.count ? "Their pages show these hidden tests in full:"
                                     : "No test waits for a release.");
    if (readiness->hidden.count)
        add_names(html, &readiness->hidden);
    if (readiness->result_only.count) {
        html_add(html, "<p>These never give more than their verdict:</p>");
        add_names(html, &readiness->result_only);
    }
    if (preview->takes_requests)
        html_add(html, "<p>Their time for regrade requests begins.</p>");
    if (preview->gradebook)
        html_add(html, "<p>Their final scores go to %s.</p>", preview->gradebook);
    html_add(html, "</div>");
}

static void add_doubts(Html *html, Exchange *exchange, const char *task,
                       const Readiness *readiness) {
    html_add(html, "<div class=\"card\"><h2>What speaks against it</h2>");
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++) {
        if (!readiness->held[kind].count)
            continue;
        html_add(html, "<p><a href=\"%s#%s\">%s held</a>: %s.</p>",
                 link_to(exchange, "%s", staff_path(exchange, task, "holds")), hold_kind_name(kind),
                 counted(&exchange->arena, readiness->held[kind].count, "score"),
                 hold_kind_summary(kind));
        add_names(html, &readiness->held[kind]);
    }
    if (readiness->can_hand_in.count) {
        html_add(html,
                 "<p>%s can still hand in, and would learn the hidden tests, or hear of them from "
                 "others.</p>",
                 counted(&exchange->arena, readiness->can_hand_in.count, "student"));
        add_names(html, &readiness->can_hand_in);
    }
    if (readiness->policy_changed)
        html_add(html, "<p>The task was graded with other dates than course.yaml has now; regrade "
                       "it first.</p>");
    else if (!readiness->not_ready.count)
        html_add(html, "<p>Nothing does.</p>");
    html_add(html, "</div>");
}

static void add_choice(Html *html, ReleaseChoice choice, bool is_usual, const char *text) {
    html_add(html,
             "<label><input type=\"radio\" name=\"choice\" value=\"%s\" required%s> %s</label>",
             choice_names[choice], is_usual ? " checked" : "", text);
}

static void add_form(Html *html, Exchange *exchange, const char *task,
                     const ReleasePreview *preview) {
    const Readiness *readiness = &preview->readiness;
    size_t ready = preview->students - readiness->not_ready.count;
    bool is_clear = ready == preview->students && !readiness->policy_changed;
    bool is_out = readiness->released == preview->students;
    html_add(html, "<div class=\"card\">");
    begin_form(html, exchange, staff_path(exchange, task, "release"), NULL);
    add_hidden(html, "stamp", preview->stamp);
    html_add(html, "<fieldset class=\"choices\"><legend>What to do</legend>");
    if (!is_out && is_clear)
        add_choice(html, RELEASE_TO_ALL, true, "Release to the whole class");
    if (!is_out && !is_clear && ready && !readiness->policy_changed)
        add_choice(html, RELEASE_TO_READY, false,
                   "Release to those who are ready, if their teams are too");
    if (!is_out && !is_clear)
        add_choice(html, RELEASE_DESPITE_DOUBTS, false, "Release to the whole class all the same");
    if (readiness->released)
        add_choice(html, RELEASE_UNDONE, is_out,
                   "Take the release back; students may have read it already");
    html_add(html, "</fieldset>");
    end_form_with_reason(html, is_out ? "Take back" : "Confirm");
    html_add(html, "</div>");
}

static void add_records(Html *html, Exchange *exchange, const ReleaseRecords *records) {
    html_add(html, "<div class=\"card\"><h2>So far</h2><ol class=\"record\">");
    VEC_EACH (record, records) {
        html_add(html, "<li><p><b><bdi>%s</bdi></b> %s %s</p><p class=\"muted\">", record->user,
                 record->revealed ? "released it to" : "took the release back from",
                 record->students ? counted(&exchange->arena, record->students, "student")
                                  : "the whole class");
        add_time(html, exchange, record->time);
        if (record->reason)
            html_add(html, " · <bdi>%s</bdi>", record->reason);
        html_add(html, "</p></li>");
    }
    html_add(html, "</ol></div>");
}

bool page_release(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    ReleasePreview preview;
    TaskCard card;
    bool is_busy = false;
    if (!app_preview_release(&preview, &exchange->visit, task, error) ||
        !add_header_of(&card, &html, exchange, task, error))
        return false;
    add_done_note(&html, exchange, "Done. Students' pages show it now.");
    html_add(&html, "<div class=\"panels\">");
    add_counts(&html, &exchange->arena, &preview);
    html_add(&html, "<div class=\"columns\">");
    add_tests(&html, &preview);
    add_doubts(&html, exchange, task, &preview.readiness);
    html_add(&html, "</div>");
    if (preview.readiness.released && !add_feedback(&is_busy, &html, exchange, task, error))
        return false;
    add_form(&html, exchange, task, &preview);
    if (preview.records.count)
        add_records(&html, exchange, &preview.records);
    html_add(&html, "</div>");
    frame_reply(exchange,
                &(Frame){.title = title_in_task(exchange, &card, "Release"),
                         .is_waiting = is_busy,
                         .is_polled = is_busy},
                &html);
    return true;
}

bool post_release(Exchange *exchange, Error *error) {
    const char *task = exchange->steps.items[0];
    ReleaseChoice choice = RELEASE_UNDONE;
    // The last that is tried is the one that any doubt stops.
    while (choice > RELEASE_TO_ALL &&
           !string_equal(choice_names[choice], exchange_field(exchange, "choice")))
        choice--;
    bool done = app_release_on_site(&exchange->visit, task, choice, exchange_field(exchange, "why"),
                                    exchange_field(exchange, "stamp"), error);
    return reply_to_form(exchange, done, staff_path(exchange, task, "release"), error);
}
