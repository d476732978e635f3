// How the score came about, and which work it is for.
#include "pages/view.h"

#include <ctype.h>

enum { COMMIT_DIGITS = 10 };

static void add_note(Html *html, const char *tone, const char *text) {
    if (islower((unsigned char)text[0]))
        html_add(html, "<p class=\"note %s\">%s%s</p>", tone,
                 (char[]){(char)toupper((unsigned char)text[0]), '\0'}, text + 1);
    else
        html_add(html, "<p class=\"note %s\">%s</p>", tone, text);
}

static void add_notes(Html *html, const View *view) {
    static const char *const flags[][2] = {
        {"outdated", "This result may be out of date: something has changed since it was graded."},
        {"emulated", "CUDA ran on the CPU, not on a GPU."}};
    const json_t *result = view->result, *note;
    size_t index;
    if (!result_is_complete(result))
        add_note(html, "open",
                 arena_format(view->arena, "The score is still open: %s of %s points so far.",
                              points_text(view->arena, result, "earned"),
                              points_text(view->arena, result, "max_score")));
    json_array_foreach (json_object_get(result, "notes"), index, note)
        add_note(html, "part", json_string_value(note));
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (json_get_bool(result, flags[i][0]))
            add_note(html, "open", flags[i][1]);
}

static void add_entry(Html *html, const View *view, const json_t *entry, bool is_first) {
    Arena *arena = view->arena;
    const char *points = points_text(arena, entry, "points"), *by = json_get_text(entry, "by");
    const char *at = time_of(arena, view->student_report->task_report->task->course, entry, "at");
    double value = json_get_number(entry, "points");
    html_add(html, "<tr><th scope=\"row\" class=\"sentence\">%s", text_of(entry, "text"));
    if (by || at)
        html_add(html, "<small>%s%s%s</small>", by, by && at ? ", " : "", at);
    html_add(html, "</th><td class=\"num\">%s%s",
             value < 0                ? "−"
             : value > 0 && !is_first ? "+"
                                      : "",
             points + (value < 0));
    if (json_object_get(entry, "max_points"))
        html_add(html, " <span class=\"muted\">/ %s</span>",
                 points_text(arena, entry, "max_points"));
    html_add(html, "</td></tr>");
}

static void add_breakdown(Html *html, const View *view) {
    const json_t *result = view->result, *breakdown = json_object_get(result, "breakdown"), *entry;
    size_t index;
    html_add(html, "<div class=\"card flush\"><table class=\"breakdown\"><thead><tr>"
                   "<th scope=\"col\">What counts</th><th scope=\"col\" class=\"num\">Points</th>"
                   "</tr></thead><tbody>");
    json_array_foreach (breakdown, index, entry)
        add_entry(html, view, entry, index == 0);
    html_add(html, "</tbody><tfoot><tr><th scope=\"row\">Score</th><td class=\"num\">");
    if (json_is_number(json_object_get(result, "score")))
        html_add(html, "%s / %s", points_text(view->arena, result, "score"),
                 points_text(view->arena, result, "max_score"));
    else
        html_add(html, "%s", json_get_bool(result, "excused") ? "excused" : "open");
    html_add(html, "</td></tr></tfoot></table></div>");
}

static void add_fact(Html *html, const char *name, const char *value) {
    if (value && value[0])
        html_add(html, "<dt>%s</dt><dd>%s</dd>", name, value);
}

static const char *lateness(const View *view) {
    size_t days = (size_t)json_get_integer(view->result, "late_days");
    if (!json_get_bool(view->result, "late"))
        return NULL;
    return arena_format(view->arena, "%s%s", days ? counted(view->arena, days, "day") : "yes",
                        json_get_bool(view->result, "late_uncertain") ? " (uncertain)" : "");
}

static bool is_timed(const View *view) {
    for (size_t i = 0; i < view->student_report->run_details.count; i++)
        if (view_run_detail(view, i) && view_run_detail(view, i)->seconds > 0)
            return true;
    return false;
}

static void add_facts(Html *html, const View *view) {
    SCOPED(html_dispose) Html facts = {0};
    const StudentReport *student_report = view->student_report;
    const Course *course = student_report->task_report->task->course;
    Arena *arena = view->arena;
    add_fact(&facts, "Due", time_of(arena, course, view->result, "due"));
    add_fact(&facts, "First seen", time_of(arena, course, view->result, "first_seen"));
    add_fact(&facts, "Handed in", time_of(arena, course, view->result, "handed_in"));
    add_fact(&facts, "Late", lateness(view));
    add_fact(&facts, "Commit",
             arena_format(arena, "%.*s", COMMIT_DIGITS, text_of(view->result, "commit")));
    if (json_get_integer(view->result, "attempts") > 1)
        add_fact(
            &facts, "Attempt",
            arena_format(arena, "the best of %d", (int)json_get_integer(view->result, "attempts")));
    add_fact(&facts, "Chosen by staff", json_get_text(view->result, "picked"));
    if (is_timed(view))
        add_fact(&facts, "On the leaderboard",
                 task_report_alias(arena, student_report->task_report, student_report->member));
    if (view->for_staff)
        add_fact(&facts, "From", student_report->member->location);
    if (!facts.markup.size)
        return;
    html_add(html, "<div class=\"card\"><dl>");
    html_append(html, &facts);
    html_add(html, "</dl></div>");
}

void add_score(Html *html, const View *view) {
    add_notes(html, view);
    html_add(html, "<div class=\"columns\">");
    add_breakdown(html, view);
    add_facts(html, view);
    html_add(html, "</div>");
}
