#include "pages/overview.h"

#include "pages/mistake.h"
#include "parts/parts.h"

#include <math.h>
#include <string.h>

enum { NOTE_BYTES = 110 };

// A reason for staff to look at a student.
typedef struct {
    bool holds;
    const char *badge, *tone, *advice;
} Concern;

typedef VEC(Concern) Concerns;

// NULL for what was not judged, since that is grouped by its cause.
static const char *advice_on(Arena *arena, const Grade *grade, HoldKind kind, bool is_live) {
    if (kind == HOLD_UNJUDGED)
        return NULL;
    if (is_live)
        return hold_kind_summary(kind);
    return arena_format(arena, "%s. Way out: %s", hold_kind_summary(kind),
                        hold_has_common_way_out(kind)
                            ? hold_way_out(arena, kind, grade->tests.task, NULL)
                            : "each student's page has the command");
}

static Concerns concerns_about(Arena *arena, const Grade *grade, bool is_live) {
    const Notes *notes = &grade->notes;
    const Concern all[] = {
        {grade->late_uncertain && !grade->provisional, "lateness uncertain", "part",
         "It is not known whether this work was late, which changes no score"},
        {notes_have(notes, NOTE_FIX_LAPSED), "fix lapsed", "part",
         "Staff mended other work than is graded now"},
        {grade->tests.attempts_pending, "attempts pending", "pending",
         "Some attempts are still to be graded"},
        {notes_have(notes, NOTE_ANSWER_GONE), "answer gone", "part",
         "The answer was taken away, and earlier work was graded"},
        {notes_have(notes, NOTE_CHANGED_AFTER_CLOSING), "after closing", "part",
         "There is newer work, which came after the task closed"},
        {grade->tests.unsandboxed, "no sandbox", "part", "These were graded without a sandbox"},
    };
    Concerns concerns = {0};
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (holds_find(&grade->holds, kind))
            *VEC_ADD(arena, &concerns) =
                (Concern){true, arena_format(arena, "held: %s", hold_kind_name(kind)), "pending",
                          advice_on(arena, grade, kind, is_live)};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].holds)
            *VEC_ADD(arena, &concerns) = all[i];
    return concerns;
}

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

static void count_runs(Overview *overview, const Grade *grade) {
    VEC_EACH (run, &grade->tests.runs) {
        PassRate *rate = rate_of(overview, (size_t)(run - grade->tests.runs.items), run->label);
        rate->hidden = run->hidden;
        rate->judged += verdict_is_final(run->verdict);
        rate->passed += run->verdict == VERDICT_PASSED;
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
                         const Grade *grade, const RunResult *run) {
    Verdict verdict = run->verdict;
    // Staff have set the score, so what could not be judged needs nobody.
    if (!verdict_is_final(verdict) && grade->complete)
        return;
    const char *message = run->message;
    Group words = {.badge = verdict_words(verdict),
                   .tone = tone_class(verdict),
                   .title = first_line(arena, message),
                   .example = message};
    if (!verdict_is_final(verdict)) {
        groups_join(&overview->concerns, without_locations(arena, words.title), &words,
                    student_report->member);
    } else if (verdict != VERDICT_PASSED && verdict != VERDICT_MISSING) {
        Mistake mistake = mistake_of(arena, run, &student_report->sources);
        words.title = mistake.summary;
        words.where = mistake.where;
        groups_join(&overview->mistakes, mistake.key, &words, student_report->member);
    }
}

// One mistake fails many runs, so only the first run with each verdict is filed.
static void file_failures(Overview *overview, Arena *arena, const StudentReport *student_report,
                          const Grade *grade) {
    bool seen[VERDICT_COUNT] = {0};
    if (!grade->tests.ran) {
        RunResult whole = result_as_run(&grade->tests);
        file_failure(overview, arena, student_report, grade, &whole);
        return;
    }
    VEC_EACH (run, &grade->tests.runs) {
        if (!seen[run->verdict])
            file_failure(overview, arena, student_report, grade, run);
        seen[run->verdict] = true;
    }
}

// Returns whether there is any.
static bool file_concerns(Overview *overview, Arena *arena, const Member *member,
                          const Grade *grade) {
    Concerns concerns = concerns_about(arena, grade, overview->task_report->is_live);
    VEC_EACH (concern, &concerns)
        if (concern->advice)
            groups_join(
                &overview->concerns, concern->badge,
                &(Group){.badge = concern->badge, .tone = concern->tone, .title = concern->advice},
                member);
    return concerns.count > 0;
}

static void add_remarks(Html *html, Arena *arena, const Grade *grade) {
    size_t days = (size_t)grade->late_days;
    if (!grade->tests.complete && grade_has_score(grade))
        html_add(html, "<span class=\"badge good\">score set by staff</span> ");
    if (grade->late && !grade->excused)
        html_add(html, "<span class=\"badge part\">%s%slate</span> ",
                 days ? counted(arena, days, "day") : "", days ? " " : "");
    Concerns concerns = concerns_about(arena, grade, false);
    VEC_EACH (concern, &concerns)
        html_add(html, "<span class=\"badge %s\">%s</span> ", concern->tone, concern->badge);
    if (grade->tests.verdict != VERDICT_PASSED) {
        html_add(html, "<span class=\"wide\">");
        html_text(html, bytes_of(first_line(arena, grade->tests.message)), NOTE_BYTES);
        html_add(html, "</span>");
    }
}

// The verdicts that the filter finds the student by.
static void add_tags(Overview *overview, const Grade *grade) {
    bool has[VERDICT_COUNT] = {0};
    VEC_EACH (run, &grade->tests.runs)
        has[run->verdict] = run->verdict != VERDICT_PASSED;
    has[grade->tests.verdict] = true;
    for (int verdict = 0; verdict < VERDICT_COUNT && !grade->excused; verdict++) {
        overview->filed[verdict] += has[verdict];
        if (has[verdict])
            html_add(&overview->rows, "%s ", verdict_name((Verdict)verdict));
    }
}

static void add_row(Overview *overview, Arena *arena, const Member *member, const Grade *grade,
                    bool of_concern) {

    Html *html = &overview->rows;
    bool scored = grade_has_score(grade);
    html_add(html, "<tr data-tags=\"");
    add_tags(overview, grade);
    html_add(html, "%s%s%s\"><th scope=\"row\">", grade->excused ? "excused" : "",
             grade->late && !grade->excused ? " late" : "", of_concern ? " attention" : "");
    add_member_link(html, arena, member, member->id);
    html_add(html, "</th><td class=\"name\"><bdi>%s</bdi></td>", member->name);
    if (overview->has_teams)
        html_add(html, "<td class=\"wide\"><bdi>%s</bdi></td>", member->team);
    html_add(html, "<td class=\"num\" data-value=\"%s\">%s</td><td>",
             scored ? points_text(arena, grade->earned) : "",
             scored ? points_text(arena, grade->earned) : "–");
    add_standing(html, grade);
    html_add(html, "</td><td class=\"remarks\">");
    add_remarks(html, arena, grade);
    html_add(html, "</td></tr>\n");
}

void overview_add(Overview *overview, const StudentReport *student_report, const Grade *grade) {
    SCOPED(arena_dispose) Arena arena = {0};
    overview->max_score = fmax(overview->max_score, grade->max_score);
    if (grade->excused) {
        overview->excused++;
        add_row(overview, &arena, student_report->member, grade, false);
        return;
    }
    overview->verdicts[grade->tests.verdict]++;
    overview->late += grade->late;
    overview->unsettled += !grade->complete;
    if (grade_has_score(grade))
        *VEC_ADD(overview->arena, &overview->scores) = grade->earned;
    if (grade->tests.ran)
        count_runs(overview, grade);
    file_failures(overview, &arena, student_report, grade);
    leaderboard_add(&overview->board, student_report);
    add_row(overview, &arena, student_report->member, grade,
            file_concerns(overview, &arena, student_report->member, grade));
}
