#include "web/pages/decisions.h"

#include "reports/decision_text.h"
#include "web/pages/marking.h"
#include "web/routes.h"

// `field` holds the decision's value.
static const struct {
    const char *name, *field;
} deeds[DEED_COUNT] = {[DEED_EXTEND] = {"extend", "time"},   [DEED_EXCUSE] = {"excuse", ""},
                       [DEED_ADJUST] = {"adjust", "points"}, [DEED_SCORE] = {"score", "points"},
                       [DEED_REDATE] = {"redate", "time"},   [DEED_PICK] = {"pick", "path"},
                       [DEED_UNDO] = {"undo", "number"},     [DEED_SETTLE] = {"settle", "kind"}};

void begin_decision(Html *html, Exchange *exchange, const char *task, Deed deed,
                    const char *student, const char *stamp, const char *id) {
    begin_form(html, exchange, staff_path(exchange, task, "decisions"), id);
    add_hidden(html, "deed", deeds[deed].name);
    if (student)
        add_hidden(html, "student", student);
    if (stamp)
        add_hidden(html, "stamp", stamp);
}

void add_candidates(Html *html, const Strings *candidates, const char *picked) {
    html_add(html, "<label>The answer is <select name=\"path\">");
    VEC_EACH (path, candidates)
        html_add(html, "<option value=\"%s\"%s>%s</option>", *path,
                 string_equal(*path, picked) ? " selected" : "", *path);
    if (picked)
        html_add(html, "<option value=\"\">whatever pargrade finds</option>");
    html_add(html, "</select></label>");
}

void add_settlement_fields(Html *html, HoldKind kind) {
    add_hidden(html, "kind", hold_kind_name(kind));
    if (kind == HOLD_LATENESS)
        html_add(
            html,
            "<label>The work came <select name=\"detail\"><option value=\"\">at the "
            "earliest time possible</option><option value=\"commit\">at its commit's "
            "date</option><option value=\"seen\">when it was first seen</option></select></label>");
}

typedef struct {
    Html *html;
    Exchange *exchange;
    const char *task;
    StudentFile file;
} Panel;

static void begin_own_form(const Panel *panel, Deed deed) {
    begin_decision(panel->html, panel->exchange, panel->task, deed, panel->file.member->id,
                   panel->file.stamp, NULL);
}

// False if the visitor may not do that.
static bool begin_offer(const Panel *panel, Deed deed, const char *title, const char *hint) {
    if (!panel->file.may[deed])
        return false;
    html_add(panel->html, "<details class=\"offer\"><summary>%s</summary><p class=\"muted\">%s</p>",
             title, hint);
    begin_own_form(panel, deed);
    return true;
}

static void end_offer(const Panel *panel, const char *button) {
    end_form_with_reason(panel->html, button);
    html_add(panel->html, "</details>");
}

static void offer_settlements(const Panel *panel) {
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++) {
        const Hold *hold = holds_find(&panel->file.holds, kind);
        const char *title =
            arena_format(&panel->exchange->arena, "Settle the hold for %s", hold_kind_name(kind));
        if (!hold || hold_is_unfinished(kind) ||
            !begin_offer(panel, DEED_SETTLE, title, hold->text))
            continue;
        add_settlement_fields(panel->html, kind);
        end_offer(panel, "Accept the figure");
    }
}

static void offer_dating(const Panel *panel, const char *zone) {
    SCOPED(html_dispose) Html options = {0};
    const History *history = &panel->file.history;
    Strings listed = {0};
    VEC_EACH (event, history) {
        const FetchRecord *fetch = &event->fetch;
        if (!fetch->snapshot || strings_contain(&listed, fetch->snapshot))
            continue;
        strings_add(&panel->exchange->arena, &listed, fetch->snapshot);
        html_add(&options, "<option value=\"%s\">first seen %s</option>", fetch->snapshot,
                 visit_format_time(&panel->exchange->visit, fetch->time));
    }
    if (!listed.count || !begin_offer(panel, DEED_REDATE, "Say when the work came", zone))
        return;
    html_add(panel->html, "<label>Version <select name=\"detail\" required>");
    if (listed.count > 1)
        html_add(panel->html, "<option value=\"\">choose one</option>");
    html_append(panel->html, &options);
    html_add(panel->html, "</select></label>");
    add_text_field(panel->html, "Came at", "time", "2026-10-31 19:55");
    end_offer(panel, "Date it");
}

static void add_offers(const Panel *panel) {
    const StudentFile *file = &panel->file;
    Html *html = panel->html;
    const char *zone =
        arena_format(&panel->exchange->arena, "A time without a zone is in the course's, %s.",
                     file->course->timezone);
    offer_settlements(panel);
    if (file->due && begin_offer(panel, DEED_EXTEND, "Give an extension", zone)) {
        add_text_field(html, "Until, or by how long", "time", "2026-11-03 20:00, or 2d");
        end_offer(panel, "Extend");
    }
    if (begin_offer(panel, DEED_ADJUST, "Add or take off points", "The student sees the reason.")) {
        add_text_field(html, "Points", "points", "2, or -1.5");
        end_offer(panel, "Adjust");
    }
    if (begin_offer(panel, DEED_SCORE, "Set the score",
                    "It stands whatever the tests give. The student sees the reason.")) {
        add_text_field(html, "Score", "points", "");
        end_offer(panel, "Set");
    }
    if (begin_offer(panel, DEED_EXCUSE, "Excuse the task",
                    "It gets no score, and is left out of the totals."))
        end_offer(panel, "Excuse");
    if ((file->candidates.count > 1 || file->picked ||
         (file->candidates.count && file->holds.count)) &&
        begin_offer(panel, DEED_PICK, "Pick the answer", "The pick holds for later work too.")) {
        add_candidates(html, &file->candidates, file->picked);
        end_offer(panel, "Pick");
    }
    offer_dating(panel, zone);
}

static void add_event(const Panel *panel, const Event *event) {
    Exchange *exchange = panel->exchange;
    const Decision *decision = event->decision;
    Html *html = panel->html;
    html_add(html, "<li%s><p>", decision && decision->undone ? " class=undone" : "");
    if (decision)
        html_add(html, "#%lld <b><bdi>%s</bdi></b> %s", (long long)decision->number, decision->user,
                 decision_deed(&exchange->arena, panel->file.course, decision));
    else
        html_add(html, "<b><bdi>%s</bdi></b> %s %s", event->user,
                 event->kind == EVENT_RESULT ? "graded it again"
                 : event->picked             ? "picked"
                                             : "took the pick back",
                 event->picked ? event->picked : "");
    html_add(html, "</p><p class=\"muted\">");
    add_time(html, exchange, event->time);
    if (decision || event->reason)
        html_add(html, " · <bdi>%s</bdi>", decision ? decision->reason : event->reason);
    html_add(html, "%s</p>", decision && decision->undone ? " · taken back" : "");
    if (decision && panel->file.may[DEED_UNDO] &&
        staff_may_undo(&exchange->visit.person, decision)) {
        html_add(html, "<details class=\"more\"><summary>Take #%lld back</summary>",
                 (long long)decision->number);
        begin_own_form(panel, DEED_UNDO);
        html_add(html, "<input type=\"hidden\" name=\"number\" value=\"%lld\">",
                 (long long)decision->number);
        end_offer(panel, "Take back");
    }
    html_add(html, "</li>");
}

static bool is_staffs(const Event *event) {
    if (event->decision)
        return event->decision->kind != DECISION_DEDUCTION;
    return event->kind == EVENT_PICK || event->reason;
}

static void add_record(const Panel *panel, size_t count) {
    const History *history = &panel->file.history;
    if (!count) {
        html_add(panel->html, "<p class=\"empty\">Nothing has been decided.</p>");
        return;
    }
    html_add(panel->html, "<ol class=\"record\">");
    for (size_t i = history->count; i--;)
        if (is_staffs(&history->items[i]))
            add_event(panel, &history->items[i]);
    html_add(panel->html, "</ol>");
}

static void add_actions(const Panel *panel) {
    if (!panel->file.may[DEED_ADJUST]) {
        html_add(panel->html, "<p class=\"empty\">This student has not been given to you.</p>");
        return;
    }
    add_offers(panel);
    begin_form(panel->html, panel->exchange, "/staff/view-as", NULL);
    add_hidden(panel->html, "student", panel->file.member->id);
    if (panel->file.marking_key)
        html_add(panel->html, "<a class=\"button\" href=\"%s\">Mark and comment</a>",
                 link_to(panel->exchange, "%s",
                         marking_path(panel->exchange, panel->file.marking_key, "")));
    html_add(panel->html, "<button class=\"button\">View the site as this student</button></form>");
}

bool add_decisions(Html *html, Exchange *exchange, const char *task, const char *student,
                   Error *error) {
    Panel panel = {.html = html, .exchange = exchange, .task = task};
    const StudentFile *file = &panel.file;
    size_t count = 0;
    if (!app_student_file(&panel.file, &exchange->visit, task, student, error))
        return false;
    VEC_EACH (event, &file->history)
        count += is_staffs(event);
    add_done_note(html, exchange,
                  holds_find(&file->holds, HOLD_OUTDATED)
                      ? "Recorded. The score follows once the work is graded again."
                      : "Recorded.");
    html_add(html,
             "<details class=\"card\" id=\"decisions\"%s><summary><h3>Decisions</h3><span "
             "class=\"badge\">%zu</span>"
             "<span class=\"muted facts\">",
             is_after_form(exchange) || file->holds.count ? " open" : "", count);
    if (file->member->section)
        html_add(html, "<span>Section <bdi>%s</bdi></span>", file->member->section);
    if (file->due) {
        html_add(html, "<span>Their due time: ");
        add_time(html, exchange, file->due);
        html_add(html, "</span>");
    }
    html_add(html, "</span></summary><div class=\"columns\"><div>");
    add_actions(&panel);
    html_add(html, "</div><div>");
    add_record(&panel, count);
    html_add(html, "</div></div></details>");
    return true;
}

bool post_decision(Exchange *exchange, Error *error) {
    const char *task = exchange->steps.items[0], *for_all = exchange_field(exchange, "all");
    SiteDecision asked = {
        .options = {task, exchange_fields(exchange, "student"), exchange_field(exchange, "why")},
        .detail = exchange_field(exchange, "detail"),
        .stamp = for_all ? for_all : exchange_field(exchange, "stamp")};
    if (for_all)
        asked.options.students.count = 0;
    while (asked.deed < DEED_COUNT &&
           !string_equal(deeds[asked.deed].name, exchange_field(exchange, "deed")))
        asked.deed++;
    if (asked.deed == DEED_COUNT)
        return fail_input(error, "the form names no decision");
    asked.value = exchange_field(exchange, deeds[asked.deed].field);
    const char *back = exchange_field(exchange, "from_holds") || !asked.options.students.count
                           ? staff_path(exchange, task, "holds")
                           : student_path(exchange, task, asked.options.students.items[0]);
    return reply_to_form(exchange, app_decide_on_site(&exchange->visit, &asked, error), back,
                         error);
}
