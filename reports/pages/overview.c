#include "pages/overview.h"

#include "pages/mistake.h"
#include "pages/parts.h"

#include <math.h>
#include <string.h>

enum { NOTE_BYTES = 110 };

static const struct {
    const char *key, *badge, *tone, *advice;
} FLAGS[] = {
    {"late_uncertain", "lateness uncertain", "part",
     "It is not known when this work came; settle it with pargrade redate"},
    {"unmarked", "to be marked", "open",
     "A rubric item has no mark yet; give it with pargrade mark"},
    {"fix_lapsed", "fix lapsed", "part", "Staff mended other work than is graded now"},
    {"ambiguous", "several answers", "part",
     "Several files could be the answer; choose with pargrade pick"},
    {"stale", "stale", "open", "The last fetch failed, and stored work was graded"},
    {"outdated", "out of date", "open",
     "Something has changed since these were graded; grade again"},
    {"attempts_pending", "attempts pending", "open", "Some attempts are still to be graded"},
    {"answer_gone", "answer gone", "part",
     "The answer was taken away, and earlier work was graded"},
    {"changed_after_closing", "after closing", "part",
     "There is newer work, which came after the task closed"},
    {"unsandboxed", "no sandbox", "part", "These were graded without a sandbox"},
};

Overview overview_start(Arena *arena, const TaskReport *task_report) {
    Overview overview = {.arena = arena,
                         .task_report = task_report,
                         .mistakes.arena = arena,
                         .concerns.arena = arena,
                         .board = leaderboard_start(arena, task_report)};
    VEC_EACH (member, &task_report->class.members)
        overview.has_teams = overview.has_teams || (member->team && member->team[0]);
    return overview;
}

void overview_dispose(Overview *overview) {
    html_dispose(&overview->rows);
    groups_dispose(&overview->mistakes);
    groups_dispose(&overview->concerns);
}

static bool has_flag(const json_t *result, const char *key) {
    return json_get_bool(result, key) || json_array_size(json_object_get(result, key));
}

static PassRate *rate_of(Overview *overview, size_t index, const char *label) {
    for (size_t i = 0; i < overview->rates.count; i++) {
        PassRate *rate = &overview->rates.items[(index + i) % overview->rates.count];
        if (string_equal(rate->label, label))
            return rate;
    }
    PassRate *rate = VEC_ADD(overview->arena, &overview->rates);
    rate->label = arena_strdup(overview->arena, label);
    return rate;
}

static void count_runs(Overview *overview, const json_t *result) {
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run) {
        PassRate *rate = rate_of(overview, index, text_of(run, "label"));
        rate->hidden = json_get_bool(run, "hidden");
        rate->judged += verdict_is_final(result_verdict(run));
        rate->passed += result_verdict(run) == VERDICT_PASSED;
    }
}

// A host that is down gives each student the same message, but for their own address in it.
static const char *without_locations(Arena *arena, const char *line) {
    Strings words = {0};
    Buf kept = {0};
    strings_split(arena, &words, line, " ");
    VEC_EACH (word, &words)
        if (!strchr(*word, '/'))
            buf_format(&kept, "%s ", *word);
    return buf_finish(&kept, arena);
}

static void file_failure(Overview *overview, Arena *arena, const StudentReport *student_report,
                         const json_t *ruled) {
    Verdict verdict = result_verdict(ruled);
    const char *message = text_of(ruled, "message");
    Group words = {.badge = verdict_words(verdict),
                   .tone = tone_class(verdict),
                   .title = first_line(arena, message),
                   .example = message};
    if (!verdict_is_final(verdict)) {
        groups_join(&overview->concerns, without_locations(arena, words.title), &words,
                    student_report->member);
    } else if (verdict != VERDICT_PASSED && verdict != VERDICT_MISSING) {
        Mistake mistake = mistake_of(arena, ruled, &student_report->sources);
        words.title = mistake.summary;
        words.where = mistake.where;
        groups_join(&overview->mistakes, mistake.key, &words, student_report->member);
    }
}

// One mistake fails many runs, so only the first run with each verdict is filed.
static void file_failures(Overview *overview, Arena *arena, const StudentReport *student_report) {
    bool seen[VERDICT_COUNT] = {0};
    size_t index;
    const json_t *run;
    if (!json_get_bool(student_report->result, "ran")) {
        file_failure(overview, arena, student_report, student_report->result);
        return;
    }
    json_array_foreach (json_object_get(student_report->result, "runs"), index, run) {
        if (!seen[result_verdict(run)])
            file_failure(overview, arena, student_report, run);
        seen[result_verdict(run)] = true;
    }
}

// Returns whether there is any.
static bool file_flags(Overview *overview, const StudentReport *student_report) {
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++) {
        if (!has_flag(student_report->result, FLAGS[i].key))
            continue;
        any = true;
        groups_join(
            &overview->concerns, FLAGS[i].key,
            &(Group){.badge = FLAGS[i].badge, .tone = FLAGS[i].tone, .title = FLAGS[i].advice},
            student_report->member);
    }
    return any;
}

static void add_remarks(Html *html, Arena *arena, const json_t *result) {
    size_t days = (size_t)json_get_integer(result, "late_days");
    if (json_get_bool(result, "late") && !json_get_bool(result, "excused"))
        html_add(html, "<span class=\"badge part\">%s%slate</span> ",
                 days ? counted(arena, days, "day") : "", days ? " " : "");
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (has_flag(result, FLAGS[i].key))
            html_add(html, "<span class=\"badge %s\">%s</span> ", FLAGS[i].tone, FLAGS[i].badge);
    if (result_verdict(result) != VERDICT_PASSED)
        html_text(html, bytes_of(first_line(arena, text_of(result, "message"))), NOTE_BYTES);
}

static void add_row(Overview *overview, Arena *arena, const StudentReport *student_report,
                    bool of_concern) {
    const json_t *result = student_report->result;
    const Member *member = student_report->member;
    Html *html = &overview->rows;
    bool scored = json_is_number(json_object_get(result, "score"));
    html_add(html, "<tr data-tags=\"%s%s%s\"><th scope=\"row\">",
             json_get_bool(result, "excused") ? "excused" : text_of(result, "verdict"),
             json_get_bool(result, "late") && !json_get_bool(result, "excused") ? " late" : "",
             of_concern ? " attention" : "");
    add_member_link(html, arena, member, member->id);
    html_add(html, "</th><td class=\"wide\"><bdi>%s</bdi></td>", member->name);
    if (overview->has_teams)
        html_add(html, "<td class=\"wide\"><bdi>%s</bdi></td>", member->team);
    html_add(html, "<td class=\"num\" data-value=\"%s\">%s</td><td>",
             scored ? points_text(arena, result, "score") : "",
             scored ? points_text(arena, result, "score") : "–");
    add_standing(html, result);
    html_add(html, "</td><td class=\"remarks wide\">");
    add_remarks(html, arena, result);
    html_add(html, "</td></tr>\n");
}

void overview_add(Overview *overview, const StudentReport *student_report) {
    SCOPED(arena_dispose) Arena arena = {0};
    const json_t *result = student_report->result;
    overview->max_score = fmax(overview->max_score, json_get_number(result, "max_score"));
    if (json_get_bool(result, "excused")) {
        overview->excused++;
        add_row(overview, &arena, student_report, false);
        return;
    }
    overview->verdicts[result_verdict(result)]++;
    overview->late += json_get_bool(result, "late");
    overview->unsettled += !result_is_complete(result) || json_get_bool(result, "outdated") ||
                           json_get_bool(result, "provisional");
    if (json_is_number(json_object_get(result, "score")))
        *VEC_ADD(overview->arena, &overview->scores) = json_get_number(result, "score");
    if (json_get_bool(result, "ran"))
        count_runs(overview, result);
    file_failures(overview, &arena, student_report);
    leaderboard_add(&overview->board, student_report);
    add_row(overview, &arena, student_report,
            file_flags(overview, student_report) || !result_is_complete(result));
}
