// How the score came about, and which work it is for.
#include "pages/view.h"

#include "reports/decision_text.h"
#include <ctype.h>

enum { COMMIT_DIGITS = 10 };

// A file's name keeps its spelling.
static void add_note(Html *html, const char *tone, const char *text) {
    if (islower((unsigned char)text[0]) && strcspn(text, "./_ ") == strcspn(text, " "))
        html_add(html, "<p class=\"note %s\">%s%s</p>", tone,
                 (char[]){(char)toupper((unsigned char)text[0]), '\0'}, text + 1);
    else
        html_add(html, "<p class=\"note %s\">%s</p>", tone, text);
}

void add_notes(Html *html, const View *view) {
    const Grade *grade = view->grade;
    bool is_live = view->student_report->task_report->is_live;
    if (!grade->complete && grade->for_student && grade->kind != GRADE_OF_TRIAL)
        add_note(html, "pending",
                 holds_find(&grade->holds, HOLD_UNMARKED)
                     ? "The score comes when the staff have marked this work."
                     : BEING_CHECKED);
    else if (!grade->complete)
        add_note(html, "pending",
                 arena_format(view->arena, "The score is still incomplete: %s of %s points so far.",
                              points_text(view->arena, grade->earned),
                              points_text(view->arena, grade->max_score)));
    if (grade->tests.remark)
        add_note(html, "part", grade->tests.remark);
    VEC_EACH (note, &grade->notes)
        add_note(html, "part", note_line(view->arena, note));
    VEC_EACH (hold, &grade->holds)
        if (!grade->for_student)
            add_note(html, "pending",
                     arena_format(view->arena, "Held (%s): %s%s%s%s", hold_kind_name(hold->kind),
                                  hold->text, string_ends_with(hold->text, ".") ? "" : ".",
                                  is_live ? "" : " Way out: ", is_live ? "" : hold->way_out));
    if (grade->tests.emulated)
        add_note(html, "pending", "CUDA ran on the CPU, not on a GPU.");
}

static const char *time_of(const View *view, int64_t time) {
    return time ? course_format_time(view->arena, view->student_report->task_report->task->course,
                                     time)
                : NULL;
}

static void add_line(Html *html, const View *view, const ScoreLine *line) {
    Arena *arena = view->arena;
    const char *points = points_text(arena, line->points), *by = line->by,
               *at = time_of(view, line->at);
    double value = line->points;
    html_add(html, "<tr><th scope=\"row\" class=\"sentence\">%s", line->text);
    if (by || at)
        html_add(html, "<small>%s%s%s%s</small>", by, account_text(arena, line->account),
                 by && at ? ", " : "", at);
    html_add(html, "</th><td class=\"num\">%s%s",
             value < 0                               ? "−"
             : value > 0 && line->kind != LINE_TESTS ? "+"
                                                     : "",
             points + (value < 0));
    if (score_line_has_maximum(line))
        html_add(html, " <span class=\"muted\">/ %s</span>", points_text(arena, line->max_points));
    html_add(html, "</td></tr>");
}

static void add_breakdown(Html *html, const View *view) {
    const Grade *grade = view->grade;
    html_add(html, "<div class=\"card flush\"><table class=\"breakdown\"><thead><tr>"
                   "<th scope=\"col\">What counts</th><th scope=\"col\" class=\"num\">Points</th>"
                   "</tr></thead><tbody>");
    VEC_EACH (line, &grade->breakdown)
        add_line(html, view, line);
    html_add(html, "</tbody><tfoot><tr><th scope=\"row\">Score</th><td class=\"num\">");
    if (grade_has_score(grade))
        html_add(html, "%s / %s", points_text(view->arena, grade->earned),
                 points_text(view->arena, grade->max_score));
    else
        html_add(html, "%s", grade->excused ? "excused" : "incomplete");
    html_add(html, "</td></tr></tfoot></table></div>");
}

static void add_fact(Html *html, const char *name, const char *value) {
    if (value && value[0])
        html_add(html, "<dt>%s</dt><dd>%s</dd>", name, value);
}

static void add_date(Html *html, const View *view, const char *name, int64_t time) {
    if (!time)
        return;
    html_add(html, "<dt>%s</dt><dd>", name);
    add_instant(html, view->arena, time, time_of(view, time));
    html_add(html, "</dd>");
}

static const char *lateness(const View *view) {
    size_t days = (size_t)view->grade->late_days;
    if (!view->grade->late)
        return NULL;
    return arena_format(view->arena, "%s%s", days ? counted(view->arena, days, "day") : "yes",
                        view->grade->late_uncertain ? " (uncertain)" : "");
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
    Arena *arena = view->arena;
    add_date(&facts, view, "Due", view->grade->due);
    if (view->grade->receipt.first_seen != view->grade->receipt.handed_in)
        add_date(&facts, view, "First seen", view->grade->receipt.first_seen);
    add_date(&facts, view, "Handed in", view->grade->receipt.handed_in);
    add_fact(&facts, "Late", lateness(view));
    if (view->grade->receipt.commit)
        add_fact(&facts, "Commit",
                 arena_format(arena, "%.*s", COMMIT_DIGITS, view->grade->receipt.commit));
    if (view->grade->receipt.best_of > 1)
        add_fact(&facts, "Attempt",
                 arena_format(arena, "the best of %d", view->grade->receipt.best_of));
    add_fact(&facts, "Chosen by staff", view->grade->receipt.picked);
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
    html_add(html, "<div class=\"columns\">");
    add_breakdown(html, view);
    add_facts(html, view);
    html_add(html, "</div>");
}
