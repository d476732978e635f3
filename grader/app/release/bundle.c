#include "release/bundle.h"

#include "pages/view.h"
#include "reports/feedback.h"

#include <stdlib.h>

void bundle_dispose(Bundle *bundle) {
    buf_dispose(&bundle->page);
    buf_dispose(&bundle->text);
}

// The tests, and the rubric's items that have a mark, which is the whole team's.
static void add_shared_points(json_t *shared, const json_t *own) {
    double earned = 0, most = 0;
    size_t index;
    json_t *line;
    json_array_foreach (json_object_get(own, "breakdown"), index, line) {
        const char *kind = json_get_text(line, "kind");
        if (!string_equal(kind, "tests") &&
            !(string_equal(kind, "rubric") && json_object_get(line, "decision")))
            continue;
        json_array_append(json_put_array(shared, "breakdown"), line);
        earned += json_get_number(line, "points");
        most += json_get_number(line, "max_points");
    }
    bool complete = json_is_number(json_object_get(own, "test_score"));
    json_put_number(shared, "earned", result_rounded(earned));
    json_put_number(shared, "max_score", result_rounded(most));
    json_put_bool(shared, "complete", complete);
    json_object_set(shared, "score", complete ? json_object_get(shared, "earned") : json_null());
}

// It names what is kept, so that a key which results gain later stays private.
static json_t *teams_result(const json_t *own) {
    static const char *const kept[] = {"task",       "verdict",  "message",     "ran",
                                       "runs",       "emulated", "unsandboxed", "commit",
                                       "first_seen", "picked"};
    json_t *shared = json_object();
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (json_object_get(own, kept[i]))
            json_object_set(shared, kept[i], json_object_get(own, kept[i]));
    add_shared_points(shared, own);
    json_array_append_new(
        json_put_array(shared, "notes"),
        json_text("these are the points of the team's work, before lateness and whatever concerns "
                  "one member; each member's own score may differ"));
    return shared;
}

static void make_teams(StudentReport *student_report) {
    Member *team = arena_copy(&student_report->arena, student_report->member, sizeof(Member));
    json_t *shared = teams_result(student_report->result);
    team->id = team->team;
    team->name = "";
    student_report->member = team;
    json_decref(student_report->result);
    student_report->result = shared;
}

static void write_text(const Terminal *terminal, const View *view) {
    const Member *member = view->student_report->member;
    const json_t *note;
    size_t index;
    terminal_write(terminal, TONE_PLAIN,
                   arena_format(view->arena, "%s: %s%s%s\n\n",
                                view->student_report->task_report->task->title, member->id,
                                member->name[0] ? "  " : "", member->name));
    feedback_write(terminal, view->result);
    json_array_foreach (json_object_get(view->result, "notes"), index, note)
        terminal_write_block(terminal, "", json_string_value(note));
    if (json_get_bool(view->result, "outdated"))
        terminal_write(terminal, TONE_PLAIN, "This result may be out of date.\n");
}

// From the page's own view, so that it can say nothing that the page would not.
static bool render_text(Buf *out, const StudentReport *student_report, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(view_dispose) View view = view_of(&arena, student_report, FOR_STUDENT);
    SCOPED(string_dispose) char *text = NULL;
    size_t size = 0;
    Terminal terminal = {.stream = open_memstream(&text, &size)};
    if (terminal.stream)
        write_text(&terminal, &view);
    if (!terminal.stream || fclose(terminal.stream) != 0)
        return fail_errno(error, "cannot write the feedback");
    buf_add(out, (Bytes){text, size});
    return true;
}

bool bundle_make(Bundle *out, const TaskReport *task_report, const Address *address, Error *error) {
    SCOPED(student_report_dispose) StudentReport student_report = {0};
    if (!student_report_open(&student_report, task_report, address->member, error))
        return false;
    if (address->for_team)
        make_teams(&student_report);
    student_page_render(&out->page, &student_report, FOR_STUDENT);
    return render_text(&out->text, &student_report, error);
}
