#include "pages/class_page.h"

#include "pages/chart.h"
#include "pages/report_folder.h"
#include "parts/parts.h"

#include <math.h>
#include <stdlib.h>

enum { BARS = 10, FEWEST_GROUPS = 4, MOST_GROUPS = 10, RATES_AT_ONCE = 12, FEWEST_TO_SUSPECT = 3 };
static const double SUSPECT_RATE = 0.2, GOOD_RATE = 0.7;

static double share_of(const PassRate *rate) {
    return rate->judged ? (double)rate->passed / (double)rate->judged : 0;
}

static bool is_suspect(const PassRate *rate) {
    return rate->judged >= FEWEST_TO_SUSPECT && share_of(rate) <= SUSPECT_RATE;
}

static int compare_scores(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void add_count(Html *html, Arena *arena, const char *tone, size_t count, const char *name) {
    add_tile(html, count ? tone : "", arena_format(arena, "%zu", count), name);
}

static void add_average(Html *html, const Overview *overview, double value, const char *name) {
    add_tile(html, "",
             overview->scores.count ? arena_format(overview->arena, "%g", round(10 * value) / 10)
                                    : "–",
             arena_format(overview->arena, "%s, of %g", name, overview->max_score));
}

static void add_tiles(Html *html, Overview *overview) {
    Arena *arena = overview->arena;
    double *scores = overview->scores.items, mean = 0, median = 0;
    size_t count = overview->scores.count;
    if (count) {
        qsort(scores, count, sizeof *scores, compare_scores);
        median = (scores[(count - 1) / 2] + scores[count / 2]) / 2;
    }
    VEC_EACH (score, &overview->scores)
        mean += *score / (double)count;
    html_add(html, "<div class=\"tiles\">");
    add_count(html, arena, "", overview->task_report->class.members.count, "students");
    add_count(html, arena, "good", overview->verdicts[VERDICT_PASSED], "passed every test");
    add_average(html, overview, mean, "mean");
    add_average(html, overview, median, "median");
    add_count(html, arena, "", overview->verdicts[VERDICT_MISSING], "missing");
    add_count(html, arena, "part", overview->late, "late");
    html_add(html, "</div>\n");
}

static void add_histogram(Html *html, const Overview *overview) {
    size_t counts[BARS] = {0};
    size_t unscored = overview->task_report->class.members.count - overview->scores.count;
    double most = overview->max_score > 0 ? overview->max_score : 1;
    VEC_EACH (score, &overview->scores)
        counts[(size_t)fmin(fmax(*score / most * BARS + 1e-6, 0), BARS - 1)]++;
    html_add(html, "<div class=\"card\"><h3>Scores</h3>");
    chart_write_histogram(html, overview->arena, counts, BARS, most);
    if (unscored)
        html_add(html, "<p class=\"muted\">Leaves out %s without a score.</p>",
                 counted(overview->arena, unscored, "student"));
    html_add(html, "</div>");
}

static void add_rate(Html *html, const PassRate *rate) {
    html_add(html, "<tr><th scope=\"row\">%s", rate->label);
    if (rate->hidden)
        html_add(html, " <span class=\"badge\">hidden</span>");
    if (is_suspect(rate))
        html_add(html, " <span class=\"badge bad\">nearly all fail</span>");
    html_add(html, "</th><td class=\"bar\">");
    add_meter(html, share_of(rate),
              is_suspect(rate)              ? "bad"
              : share_of(rate) >= GOOD_RATE ? "good"
                                            : "own");
    html_add(html, "</td><td class=\"num\">%zu <span class=\"muted\">/ %zu</span></td></tr>",
             rate->passed, rate->judged);
}

static void add_rates(Html *html, const Overview *overview) {
    size_t count = overview->rates.count;
    html_add(html,
             "<div class=\"card\"><h3>Pass rate</h3><p class=\"muted\">%s</p>"
             "<table class=\"rates\">",
             count ? "Of the programs that ran." : "No program has run yet.");
    for (size_t i = 0; i < count; i++) {
        if (i == RATES_AT_ONCE)
            html_add(html,
                     "</table><details class=\"more whole\"><summary>%s</summary>"
                     "<table class=\"rates\">",
                     counted(overview->arena, count - i, "more run"));
        add_rate(html, &overview->rates.items[i]);
    }
    html_add(html, "</table>");
    if (count > RATES_AT_ONCE)
        html_add(html, "</details>");
    html_add(html, "</div>");
}

static void add_summary(Html *html, Overview *overview) {
    add_tiles(html, overview);
    html_add(html, "<div class=\"columns\">");
    add_histogram(html, overview);
    add_rates(html, overview);
    html_add(html, "</div>");
}

// Those that are shared, and enough of the others to give an impression.
static size_t groups_in_sight(const Groups *groups) {
    size_t count = 0;
    while (count < groups->groups.count && count < MOST_GROUPS &&
           (count < FEWEST_GROUPS || groups->groups.items[count].members.count > 1))
        count++;
    return count + (count + 1 == groups->groups.count);
}

static void add_groups(Html *html, Groups *groups) {
    groups_sort(groups);
    size_t count = groups->groups.count, in_sight = groups_in_sight(groups);
    for (size_t i = 0; i < count; i++) {
        if (i == in_sight)
            html_add(html, "<details class=\"more whole\"><summary>%s</summary>",
                     counted(groups->arena, count - i, "more group"));
        group_write(html, groups->arena, &groups->groups.items[i]);
    }
    if (count > in_sight)
        html_add(html, "</details>");
}

static void add_concerns(Html *html, Overview *overview) {
    const PassRate *worst = NULL;
    size_t suspects = 0;
    if (overview->task_report->is_live && overview->unsettled)
        html_add(html, "<p><a href=\"holds\">Settle or mend the holds</a></p>");
    VEC_EACH (rate, &overview->rates) {
        suspects += is_suspect(rate);
        worst = is_suspect(rate) && (!worst || share_of(rate) < share_of(worst)) ? rate : worst;
    }
    if (worst)
        html_add(html,
                 "<p class=\"note bad\"><b>Nearly everyone fails %s</b> (%zu of %zu)%s. Check the "
                 "test and the statement.</p>",
                 worst->label, worst->judged - worst->passed, worst->judged,
                 suspects > 1 ? arena_format(overview->arena, ", and %s",
                                             counted(overview->arena, suspects - 1, "more run"))
                              : "");
    add_groups(html, &overview->concerns);
}

static void add_mistakes(Html *html, Overview *overview) {
    add_groups(html, &overview->mistakes);
}

static void add_choice(Html *html, const char *tag, const char *name, size_t count) {
    if (count)
        html_add(html, "<option value=\"%s\">%s (%zu)</option>", tag, name, count);
}

static void add_filters(Html *html, const Overview *overview) {
    html_add(html, "<div data-filters=\"class\" hidden><input type=\"search\" aria-label=\"Search "
                   "the students\" placeholder=\"Search\"><select aria-label=\"Show only\">"
                   "<option value=\"\">everyone</option>");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        add_choice(html, verdict_name((Verdict)verdict), verdict_words((Verdict)verdict),
                   overview->filed[verdict]);
    add_choice(html, "excused", "excused", overview->excused);
    add_choice(html, "late", "late", overview->late);
    if (overview->concerns.groups.count)
        html_add(html, "<option value=\"attention\">needs attention</option>");
    html_add(html, "</select><output></output></div>");
}

static void add_students(Html *html, Overview *overview) {
    add_filters(html, overview);
    begin_table(html, "Students");
    html_add(html, "<table data-sortable id=\"class\"><thead><tr><th scope=\"col\">Id</th>"
                   "<th scope=\"col\" class=\"wide\">Name</th>");
    if (overview->has_teams)
        html_add(html, "<th scope=\"col\" class=\"wide\">Team</th>");
    html_add(html, "<th scope=\"col\" class=\"num\">Score</th><th scope=\"col\">Verdict</th>"
                   "<th scope=\"col\" class=\"wide\">Remarks</th></tr></thead><tbody>\n");
    html_append(html, &overview->rows);
    end_table(html);
}

static void add_leaderboard(Html *html, Overview *overview) {
    leaderboard_write(html, &overview->board);
}

static const char *release_words(const Overview *overview) {
    size_t all = overview->task_report->class.members.count;
    if (overview->released && overview->released < all)
        return arena_format(overview->arena, "released to %zu of %zu", overview->released, all);
    return overview->released ? "released" : "not released";
}

static void add_header(Html *html, const Overview *overview) {
    const TaskReport *task_report = overview->task_report;
    html_add(
        html,
        "<p class=\"banner part\"><b>For staff.</b> This folder holds everyone's grades and the "
        "hidden tests. Hand each student only their own file from " REPORT_STUDENTS "/.</p>\n"
        "<header class=\"top\"><div><p class=\"kicker\">Class report · %s</p><h1>%s</h1>"
        "<p class=\"lede\">Graded %s · %s</p></div></header>\n",
        task_report->task->name, task_report->task->title,
        course_format_time(overview->arena, task_report->task->course, task_report->graded),
        release_words(overview));
}

static void add_sections(Contents *contents, Overview *overview) {
    static const struct {
        const char *id, *title;
        void (*add)(Html *, Overview *);
    } sections[] = {{"overview", "Overview", add_summary},
                    {"attention", "Needs attention", add_concerns},
                    {"failures", "Failures in common", add_mistakes},
                    {"students", "Students", add_students},
                    {"leaderboard", "Leaderboard", add_leaderboard}};
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        Html content = {0};
        sections[i].add(&content, overview);
        contents_add(contents, sections[i].id, sections[i].title, &content);
    }
}

void class_sections_write(Html *out, Overview *overview) {
    SCOPED(contents_dispose) Contents contents = {0};
    add_sections(&contents, overview);
    contents_write_within(out, &contents);
}

void class_page_render(Buf *out, Overview *overview) {
    SCOPED(contents_dispose) Contents contents = {0};
    SCOPED(html_dispose) Html body = {0};
    add_sections(&contents, overview);
    add_header(&body, overview);
    contents_write(&body, &contents);
    html_add(&body, "<footer>Graded by pargrade.</footer>");
    const char *title =
        arena_format(overview->arena, "%s · class report", overview->task_report->task->title);
    page_render(out, &overview->task_report->theme, &(Page){title, &body, true});
}
