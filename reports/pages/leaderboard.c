#include "pages/leaderboard.h"

#include "pages/groups.h"
#include "pages/report_folder.h"
#include "parts/parts.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 6 };

Leaderboard leaderboard_start(Arena *arena, const TaskReport *task_report) {
    Leaderboard board = {.arena = arena, .task_report = task_report};
    VEC_EACH (run, &task_report->task->runs)
        if (run_is_timed(run))
            *VEC_ADD(arena, &board.runs) =
                (TimedRun){run, run->result_only || (run->hidden && !task_report->released)};
    return board;
}

void leaderboard_add(Leaderboard *board, const StudentReport *student_report) {
    if (!board->runs.count)
        return;
    Entrant entrant = {student_report->member,
                       task_report_alias(board->arena, board->task_report, student_report->member),
                       arena_alloc(board->arena, board->runs.count * sizeof(double)), 0};
    VEC_EACH (other, &board->entrants)
        if (string_equal(other->member->team, entrant.member->team) &&
            string_equal(other->alias, entrant.alias))
            return;
    VEC_EACH (run_detail, &student_report->run_details) {
        for (size_t i = 0; run_detail->seconds > 0 && i < board->runs.count; i++) {
            if (board->runs.items[i].run != run_detail->run)
                continue;
            entrant.seconds[i] = run_detail->seconds;
            board->runs.items[i].withheld |= run_detail->withheld;
        }
    }
    *VEC_ADD(board->arena, &board->entrants) = entrant;
}

static bool counts(const Leaderboard *board, size_t run, bool for_staff) {
    return for_staff || !board->runs.items[run].withheld;
}

static size_t count_runs(const Leaderboard *board, bool for_staff) {
    size_t count = 0;
    for (size_t i = 0; i < board->runs.count; i++)
        count += counts(board, i, for_staff);
    return count;
}

bool leaderboard_is_public(const Leaderboard *board) {
    return count_runs(board, false) > 0;
}

// 0 if a time is lacking.
static double total_of(const Leaderboard *board, const Entrant *entrant, bool for_staff) {
    double total = 0;
    for (size_t i = 0; i < board->runs.count; i++) {
        if (counts(board, i, for_staff) && entrant->seconds[i] <= 0)
            return 0;
        total += counts(board, i, for_staff) ? entrant->seconds[i] : 0;
    }
    return total;
}

// Ties go by alias, because the roster's order would tell who is who.
static int compare_entrants(const void *left, const void *right) {
    const Entrant *a = left, *b = right;
    return a->total != b->total ? (a->total > b->total) - (a->total < b->total)
                                : strcmp(a->alias, b->alias);
}

static bool has_column(const Leaderboard *board, size_t run, bool for_staff) {
    size_t count = count_runs(board, for_staff);
    return count > 1 && count <= MOST_COLUMNS && counts(board, run, for_staff);
}

static void add_time(Html *html, Arena *arena, const char *classes, double seconds) {
    html_add(html, "<td class=\"%s\" data-value=\"%g\">%s</td>", classes, seconds,
             seconds_text(arena, seconds));
}

static void add_entrant(Html *html, const Leaderboard *board, const Entrant *entrant, size_t place,
                        bool for_staff) {
    const Member *member = entrant->member;
    if (string_equal(entrant->alias, board->own_alias))
        html_add(html,
                 "<tr class=\"yours\"><td class=\"place\">%zu</td><th scope=\"row\">%s <span "
                 "class=\"badge\">you</span></th>",
                 place, entrant->alias);
    else
        html_add(html, "<tr><td class=\"place\">%zu</td><th scope=\"row\">%s</th>", place,
                 entrant->alias);
    if (for_staff) {
        html_add(html, "<td>");
        add_member_link(html, board->arena, member,
                        member->team && member->team[0] ? member->team : member->id);
        html_add(html, "</td>");
    }
    for (size_t i = 0; i < board->runs.count; i++)
        if (has_column(board, i, for_staff))
            add_time(html, board->arena, "num wide", entrant->seconds[i]);
    add_time(html, board->arena, "num", entrant->total);
    html_add(html, "</tr>\n");
}

static void add_headings(Html *html, const Leaderboard *board, bool for_staff) {
    html_add(html, "<table data-sortable id=\"board\"><thead><tr><th scope=\"col\" class=\"place\">"
                   "Place</th><th scope=\"col\">Alias</th>");
    if (for_staff)
        html_add(html, "<th scope=\"col\">Who</th>");
    for (size_t i = 0; i < board->runs.count; i++)
        if (has_column(board, i, for_staff))
            html_add(html, "<th scope=\"col\" class=\"num wide\">%s</th>",
                     board->runs.items[i].run->label);
    html_add(html, "<th scope=\"col\" class=\"num\">Total time</th></tr></thead><tbody>");
}

static void add_table(Html *html, Leaderboard *board, bool for_staff) {
    size_t listed = 0, place = 0;
    double last = 0;
    VEC_EACH (entrant, &board->entrants)
        entrant->total = total_of(board, entrant, for_staff);
    if (board->entrants.count)
        qsort(board->entrants.items, board->entrants.count, sizeof(Entrant), compare_entrants);
    begin_table(html, "Leaderboard");
    add_headings(html, board, for_staff);
    VEC_EACH (entrant, &board->entrants) {
        if (entrant->total <= 0)
            continue;
        listed++;
        place = entrant->total - last > 1e-9 ? listed : place;
        last = entrant->total;
        add_entrant(html, board, entrant, place, for_staff);
    }
    end_table(html);
    if (!listed)
        html_add(html, "<p class=\"muted\">No program has been right in every timed run yet.</p>");
}

void leaderboard_write(Html *html, Leaderboard *board) {
    if (!board->runs.count)
        return;
    if (leaderboard_is_public(board))
        html_add(html, "<p class=\"muted\"><a href=\"" REPORT_LEADERBOARD "\">" REPORT_LEADERBOARD
                       "</a> has only the aliases and no hidden test, and can be published.</p>");
    else
        html_add(html, "<p class=\"muted\">Every timed test is hidden, so there is no page to "
                       "publish.</p>");
    add_table(html, board, true);
}

void leaderboard_write_public(Html *html, Leaderboard *board) {
    html_add(
        html,
        "<div data-filters=\"board\" hidden><input type=\"search\" aria-label=\"Find an alias\" "
        "placeholder=\"Find an alias\"><output></output></div>");
    add_table(html, board, false);
}

void leaderboard_render(Buf *out, Leaderboard *board) {
    SCOPED(html_dispose) Html body = {0};
    const char *title = board->task_report->task->title;
    html_add(&body,
             "<header class=\"top\"><div><p class=\"kicker\">%s</p><h1>Leaderboard</h1>"
             "<p class=\"lede\">Programs that were right in every timed run, fastest first. Your "
             "alias is on your own feedback page.</p></div></header>\n<main><section>",
             title);
    leaderboard_write_public(&body, board);
    html_add(&body, "</section></main><footer>Timed by pargrade.</footer>");
    page_render(out, &board->task_report->theme,
                &(Page){arena_format(board->arena, "Leaderboard · %s", title), &body, true});
}
