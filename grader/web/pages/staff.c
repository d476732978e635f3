// What staff see: the classes with their holds, the queue, and the report's pages.
#include "app/site_staff.h"
#include "web/pages/decisions.h"
#include "web/pages/result.h"
#include "web/routes.h"

#include "web/pages/marking.h"

#include <string.h>

enum { LONGEST_QUEUE = 100 };

static void add_count(Html *html, Arena *arena, const char *tone, size_t count, const char *name) {
    add_tile(html, count ? tone : "", arena_format(arena, "%zu", count), name);
}

static void add_counts(Html *html, Arena *arena, const Dashboard *dashboard) {
    size_t waiting = 0, held = 0;
    VEC_EACH (each, &dashboard->queue)
        waiting += each->place > 0;
    VEC_EACH (class, &dashboard->classes)
        held += class->table.holds.students;
    html_add(html, "<div class=\"tiles\">");
    add_count(html, arena, "own", dashboard->queue.count - waiting, "running");
    add_count(html, arena, "part", waiting, "waiting");
    add_count(html, arena, "pending", held, "scores held");
    html_add(html, "</div>");
}

static void add_class(Html *html, Exchange *exchange, const ClassSummary *class) {
    const ClassTable *table = &class->table;
    size_t students = table->rows.count - table->excused;
    html_add(
        html,
        "<tr><th scope=\"row\"><a href=\"%s\">%s</a></th><td class=\"num\">%zu <span "
        "class=\"muted\">/ %zu</span></td>"
        "<td class=\"num\">%zu</td><td class=\"num wide\">%zu</td><td class=\"num\">%zu</td></tr>",
        link_to_class(exchange, class->task), class->task,
        students - table->verdicts[VERDICT_MISSING], students, table->verdicts[VERDICT_PASSED],
        table->late, table->holds.students);
}

static void add_classes(Html *html, Exchange *exchange, const Dashboard *dashboard) {
    html_add(html, "<section id=\"classes\"><h2>Classes</h2>");
    begin_table(html, "Classes");
    html_add(
        html,
        "<table><thead><tr><th scope=\"col\">Task</th><th scope=\"col\" class=\"num\">Handed "
        "in</th>"
        "<th scope=\"col\" class=\"num\">Passed</th><th scope=\"col\" class=\"num wide\">Late</th>"
        "<th scope=\"col\" class=\"num\">Held</th></tr></thead><tbody>");
    VEC_EACH (class, &dashboard->classes)
        add_class(html, exchange, class);
    end_table(html);
    html_add(html, "</section>");
}

static void add_causes(Html *html, Arena *arena, const HoldGroup *group) {
    size_t listed = 0;
    html_add(html, "<ul>");
    VEC_EACH (cause, &group->causes) {
        html_add(html, "<li><b><bdi>%s</bdi></b>", cause->first_student);
        if (cause->students > 1)
            html_add(html, " and %zu more", cause->students - 1);
        html_add(html, ": ");
        add_with_commands(html, arena, cause->text);
        html_add(html, "</li>");
        listed += cause->students;
    }
    if (listed < group->students)
        html_add(html, "<li>and %zu more</li>", group->students - listed);
    html_add(html, "</ul>");
}

static void add_hold(Html *html, Exchange *exchange, const ClassSummary *class, HoldKind kind) {
    const HoldGroup *group = &class->table.holds.kinds[kind];
    html_add(html,
             "<div class=\"card hold\"><h3><a href=\"%s#attention\">%s</a> <span class=\"badge "
             "pending\">%s</span></h3><p>%s: %s.</p>",
             link_to_class(exchange, class->task), class->task, hold_kind_name(kind),
             counted(&exchange->arena, group->students, "student"), hold_kind_summary(kind));
    add_causes(html, &exchange->arena, group);
    if (kind == HOLD_UNMARKED)
        html_add(
            html, "<a class=\"button\" href=\"%s\">Mark them</a>",
            link_to(exchange, "/staff/marking/%s", url_escaped(&exchange->arena, class->task)));
    else
        html_add(html, "<a class=\"button\" href=\"%s#%s\">Settle or mend</a>",
                 link_to(exchange, "%s", staff_path(exchange, class->task, "holds")),
                 hold_kind_name(kind));
    html_add(html, "</div>");
}

// A hand-in holds its score for as long as it is in the queue, which needs nobody.
static bool needs_staff(const Dashboard *dashboard, const ClassSummary *class, HoldKind kind) {
    size_t count = class->table.holds.kinds[kind].students;
    VEC_EACH (each, &dashboard->queue)
        if (count && kind == HOLD_OUTDATED && !each->submission.is_trial &&
            string_equal(each->submission.task, class->task))
            count--;
    return count;
}

static void add_holds(Html *html, Exchange *exchange, const Dashboard *dashboard) {
    size_t count = 0, held = 0;
    html_add(html, "<section id=\"holds\"><h2>Holds</h2>");
    VEC_EACH (class, &dashboard->classes)
        for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
            if (needs_staff(dashboard, class, kind) && ++count)
                add_hold(html, exchange, class, kind);
    VEC_EACH (class, &dashboard->classes)
        held += class->table.holds.students;
    if (!count)
        html_add(html, "<p class=\"empty\">%s</p>",
                 held ? "No hold waits for you." : "No score is held.");
    html_add(html, "</section>");
}

static void add_waiting(Html *html, Exchange *exchange, const Waiting *waiting) {
    const Submission *submission = &waiting->submission;
    if (waiting->place)
        html_add(html, "<tr><td>%zu</td>", waiting->place);
    else
        html_add(html, "<tr><td><span class=\"badge pending\">running</span></td>");
    html_add(html, "<th scope=\"row\"><bdi>%s</bdi></th><td>%s</td><td>",
             submission->student ? submission->student : "hidden", submission->task);
    if (submission->id)
        html_add(html, "<a href=\"%s\">%s</a>",
                 link_to(exchange, "/submissions/%s", submission->id), submission_kind(submission));
    else
        html_add(html, "%s", submission_kind(submission));
    html_add(html, "</td><td class=\"wide\" data-exact>");
    add_time(html, exchange, submission->received);
    html_add(html, "</td></tr>");
}

static void add_queue(Html *html, Exchange *exchange, const WaitingList *queue) {
    html_add(html, "<section id=\"queue\"><h2>Queue</h2>");
    if (!queue->count) {
        html_add(html, "<p class=\"empty\">Nobody is waiting.</p></section>");
        return;
    }
    begin_table(html, "Queue");
    html_add(html, "<table><thead><tr><th scope=\"col\">Place</th><th "
                   "scope=\"col\">Student</th><th scope=\"col\">Task</th>"
                   "<th scope=\"col\">Kind</th><th scope=\"col\" "
                   "class=\"wide\">Received</th></tr></thead><tbody>");
    for (size_t place = 0; place <= LONGEST_QUEUE; place++)
        VEC_EACH (waiting, queue)
            if (waiting->place == place)
                add_waiting(html, exchange, waiting);
    end_table(html);
    html_add(html, "</section>");
}

bool page_dashboard(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    Dashboard dashboard;
    if (!app_dashboard(&dashboard, &exchange->visit, error))
        return false;
    html_add(&html,
             "<div class=\"top\"><h1>The course right now</h1><a class=\"button\" "
             "href=\"%s\">Assistants</a></div><div id=\"dashboard\" data-live>",
             link_to(exchange, "/staff/assistants"));
    if (dashboard.fault)
        html_add(&html,
                 "<div class=\"card\"><p class=\"note bad\"><b>A course file is broken.</b> The "
                 "site goes on with what it last read.</p><pre>%s</pre></div>",
                 dashboard.fault);
    if (dashboard.cluster_trouble)
        html_add(
            &html,
            "<div class=\"card\"><p class=\"note bad\"><b>There is trouble on the cluster.</b> "
            "Hand-ins are still taken.</p><pre>%s</pre></div>",
            dashboard.cluster_trouble);
    VEC_EACH (class, &dashboard.classes)
        if (class->outage)
            html_add(&html, "<p class=\"note bad\"><b>%s.</b> %s</p>", class->task, class->outage);
    VEC_EACH (task, &dashboard.edited)
        html_add(&html,
                 "<p class=\"note part\"><b>%s has been edited.</b> Nothing of it is graded until "
                 "an instructor "
                 "<a href=\"%s\">previews and applies the regrade</a>.</p>",
                 *task, link_to(exchange, "%s", staff_path(exchange, *task, "regrade")));
    add_counts(&html, &exchange->arena, &dashboard);
    add_classes(&html, exchange, &dashboard);
    VEC_EACH (class, &dashboard.classes)
        if (!add_waiting_requests(&html, exchange, class->task, error))
            return false;
    add_queue(&html, exchange, &dashboard.queue);
    add_holds(&html, exchange, &dashboard);
    html_add(&html, "</div>");
    frame_reply(exchange, &(Frame){.title = "Staff", .is_polled = true}, &html);
    return true;
}

static void add_student_heading(Html *html, Exchange *exchange, const Grade *grade,
                                const char *stem, bool as_student) {
    html_add(html,
             "<div class=\"top student\"><div><h2><bdi>%s</bdi></h2><p class=\"facts "
             "lede\"><bdi>%s</bdi> <span>%s</span> "
             "<a href=\"../%s/%s.html\">%s</a></p></div><p class=\"standing\">",
             grade->name[0] ? grade->name : grade->id, grade->id,
             as_student ? "As the student sees it" : "With the hidden tests in full",
             as_student ? "staff" : "students", stem,
             as_student ? "Show everything" : "Show what the student sees");
    add_standing(html, grade);
    if (grade_has_score(grade))
        add_points(html, &exchange->arena, grade);
    html_add(html, "</p></div>");
}

// The path is one of the report's folder: "staff/ID.html" or "students/ID.html".
static bool add_student(Html *html, Exchange *exchange, const char *task, const char *path,
                        Error *error) {
    SCOPED(html_dispose) Html sections = {0};
    bool as_student = string_starts_with(path, "students/");
    if (!(as_student || string_starts_with(path, "staff/")) || !string_ends_with(path, ".html"))
        return fail_not_found(error, "the report has no such page");
    const char *name = strchr(path, '/') + 1;
    const char *stem = arena_copy(&exchange->arena, name, strlen(name) - strlen(".html"));
    Grade grade;
    if (!app_student_detail(&grade, &sections, &exchange->visit, task, stem,
                            as_student ? AUDIENCE_STUDENT : AUDIENCE_STAFF_WITH_HIDDEN, error))
        return false;
    add_student_heading(html, exchange, &grade, stem, as_student);
    if (!as_student && !add_decisions(html, exchange, task, grade.id, error))
        return false;
    html_append(html, &sections);
    return true;
}

bool page_of_report(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0], *path = exchange->steps.items[1];
    bool is_class = string_equal(path, "index.html");
    TaskCard card;
    if (string_equal(path, "leaderboard.html"))
        return page_leaderboard(exchange, error);
    if (!add_header_of(&card, &html, exchange, task, error))
        return false;
    html_add(&html, "<div id=\"report\" data-live>");
    if (!(is_class ? app_class_detail(&html, &exchange->visit, task, error)
                   : add_student(&html, exchange, task, path, error)))
        return false;
    html_add(&html, "</div>");
    frame_reply(exchange,
                &(Frame){.title = title_in_task(exchange, &card, is_class ? "Class" : "Student"),
                         .has_tables = is_class,
                         .is_polled = is_class},
                &html);
    return true;
}
