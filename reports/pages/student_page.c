#include "pages/view.h"

#include "pages/report_folder.h"
#include "pages/student_page.h"

const char *student_page_path(Arena *arena, const char *id, PageReader reader) {
    return arena_format(arena, "%s/%s.html", reader == FOR_STAFF ? REPORT_STAFF : REPORT_STUDENTS,
                        html_file_stem(arena, id));
}

static void add_banner(Html *html, const View *view) {
    html_add(
        html,
        "<p class=\"banner part\"><b>For staff.</b> This page shows hidden tests in full. Hand "
        "out <a href=\"../%s\">the student's own page</a> instead. "
        "<a class=\"screen\" href=\"../" REPORT_INDEX "#students\">Back to the class</a></p>\n",
        student_page_path(view->arena, view->student_report->member->id, FOR_STUDENT));
}

static void add_header(Html *html, const View *view) {
    const Grade *grade = view->grade;
    const char *team = grade->team;
    html_add(
        html, "<header class=\"top\"><div><p class=\"kicker\">%s</p><h1>%s</h1><p class=\"lede\">",
        view->student_report->task_report->task->title, grade->name[0] ? grade->name : grade->id);
    if (grade->name[0])
        html_add(html, "<bdi>%s</bdi>%s", grade->id, team ? " · " : "");
    if (team)
        html_add(html, "team <bdi>%s</bdi>", team);
    html_add(html, "</p></div><p class=\"score\">");
    add_standing(html, grade);
    if (grade_has_score(grade))
        html_add(html, "<span><b>%s</b> / %s</span>", points_text(view->arena, grade->earned),
                 points_text(view->arena, grade->max_score));
    else if (!grade->excused)
        html_add(html, "<span>no score yet</span>");
    html_add(html, "</p></header>\n");
}

static void add_measurements(Html *html, const View *view) {
    SCOPED(html_dispose) Html cards = {0};
    add_speed(&cards, view);
    add_scaling(&cards, view);
    for (size_t i = 0; i < view->student_report->run_details.count; i++)
        if (view_run_detail(view, i))
            html_append(&cards, &view_run_detail(view, i)->plots);
    if (!cards.markup.size)
        return;
    html_add(html, "<div class=\"columns\">");
    html_append(html, &cards);
    html_add(html, "</div>");
}

static void add_task(Html *html, const View *view) {
    if (!view->for_staff)
        add_statement(html, &view->student_report->task_report->statement);
}

typedef struct {
    const char *id, *title;
    void (*add)(Html *, const View *);
} Section;

static const Section tests = {"tests", "Tests", add_grid},
                     feedback = {"feedback", "Feedback", add_runs},
                     advice = {"advice", "Advice on speed", add_speed_advice},
                     measurements = {"measurements", "Measurements", add_measurements},
                     comments = {"comments", "Comments", add_comments},
                     code = {"code", "Code", add_sources};

static void add_section(Contents *contents, const View *view, Section section) {
    Html content = {0};
    section.add(&content, view);
    contents_add(contents, section.id, section.title, &content);
}

static void add_noted_score(Html *html, const View *view) {
    add_notes(html, view);
    add_score(html, view);
}

static void write_sections(Html *out, const View *view) {
    SCOPED(contents_dispose) Contents contents = {0};
    const Section sections[] = {
        {"score", "Score", add_noted_score}, comments, tests, feedback, advice, measurements, code,
        {"task", "The task", add_task}};
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        add_section(&contents, view, sections[i]);
    contents_write(out, &contents);
}

// The site has the score above them, so what went wrong comes first.
static void write_for_site(Html *out, const View *view, Extent extent) {
    SCOPED(contents_dispose) Contents contents = {0};
    if (extent >= SHOW_TESTS)
        add_notes(out, view);
    add_section(&contents, view, comments);
    if (extent >= SHOW_RUNS)
        add_section(&contents, view, tests);
    add_section(&contents, view, feedback);
    add_section(&contents, view, advice);
    add_section(&contents, view, measurements);
    if (extent == SHOW_GRADE)
        add_section(&contents, view, (Section){"score", "Score", add_score});
    add_section(&contents, view, code);
    html_append(out, &contents.sections);
}

void student_sections_write(Html *out, const StudentReport *student_report, const StudentView *view,
                            Extent extent) {
    SCOPED(arena_dispose) Arena arena = {0};
    write_for_site(out, &(View){&arena, student_report, false, &view->grade, false}, extent);
}

void staff_sections_write(Html *out, const StudentReport *student_report, const Grade *grade) {
    SCOPED(arena_dispose) Arena arena = {0};
    write_for_site(out, &(View){&arena, student_report, true, grade, false}, SHOW_GRADE);
}

void marking_sections_write(Html *code_out, Html *results, const StudentReport *student_report,
                            const Grade *grade) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(contents_dispose) Contents contents = {0};
    View view = {&arena, student_report, true, grade, true};
    add_sources(code_out, &view);
    add_section(&contents, &view, tests);
    add_section(&contents, &view, feedback);
    html_append(results, &contents.sections);
}

static void render(Buf *out, const StudentReport *student_report, const Grade *grade,
                   bool for_staff) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(html_dispose) Html body = {0};
    View view = {&arena, student_report, for_staff, grade, false};
    const TaskReport *task_report = student_report->task_report;
    if (view.for_staff)
        add_banner(&body, &view);
    add_header(&body, &view);
    write_sections(&body, &view);
    html_add(&body, "<footer>Graded by pargrade.</footer>");
    const char *title = arena_format(&arena, "%s · %s%s", grade->id, task_report->task->title,
                                     view.for_staff ? " · for staff" : "");
    page_render(out, &task_report->theme, &(Page){title, &body, false});
}

void student_page_render(Buf *out, const StudentReport *student_report, const StudentView *view) {
    render(out, student_report, &view->grade, false);
}

void staff_page_render(Buf *out, const StudentReport *student_report, const Grade *grade) {
    render(out, student_report, grade, true);
}
