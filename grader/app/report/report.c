#include "app/report/report.h"

#include "app/report/page_writers.h"
#include "pages/class_page.h"
#include "pages/student_page.h"
#include "store/history.h"
#include "store/releases.h"

bool report_open_for_site(TaskReport *out, GradedTask *graded, Error *error) {
    const char *task = graded->task->name, *grader;
    int64_t released;
    graded->in_full = true;
    *out = (TaskReport){
        .store = graded->store, .task = graded->task, .class = graded->class, .is_live = true};
    if (!history_last_pass(&out->graded, &grader, &out->arena, graded->store, task, error) ||
        !releases_time(&released, graded->store, task, NULL, error))
        return false;
    out->released = released != 0;
    return records_secret(&out->secret, &out->arena, graded->store, task, error);
}

bool report_open_task(TaskReport *out, GradedTask *graded, Error *error) {
    if (!report_open_for_site(out, graded, error))
        return false;
    out->is_live = false;
    return task_report_load(out, error);
}

static bool survey_student(size_t *released, Overview *overview, const GradedTask *graded,
                           const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(student_report_dispose) StudentReport report = {0};
    Secrecy secrecy;
    Grade grade;
    if (!graded_grade(&grade, &arena, graded, member, error) ||
        !graded_secrecy(&secrecy, graded, member, error) ||
        !student_report_open_briefly(&report, overview->task_report, member, &grade, error))
        return false;
    overview_add(overview, &report, &grade);
    *released += secrecy.released;
    return true;
}

// The index comes last, so that none of its links leads nowhere.
static bool write_class(ReportFolder *folder, Overview *overview, Error *error) {
    SCOPED(buf_dispose) Buf board = {0};
    SCOPED(buf_dispose) Buf index = {0};
    if (leaderboard_is_public(&overview->board)) {
        leaderboard_render(&board, &overview->board);
        if (!report_folder_put(folder, REPORT_LEADERBOARD, &board, error))
            return false;
    }
    class_page_render(&index, overview);
    return report_folder_put(folder, REPORT_INDEX, &index, error);
}

bool report_write(ReportOutcome *out, Arena *arena, GradedTask *graded, const char *path,
                  Error *error) {
    SCOPED(task_report_dispose) TaskReport report = {0};
    ReportFolder folder;
    *out = (ReportOutcome){.index = path_join(arena, path, REPORT_INDEX),
                           .student_pages = path_join(arena, path, REPORT_STUDENTS),
                           .students = graded->class.members.count};
    if (!report_open_task(&report, graded, error) ||
        !report_folder_open(&folder, arena, path, graded->task->name, error))
        return false;
    SCOPED(page_writers_dispose) PageWriters writers = page_writers_start(&folder, &report, graded);
    SCOPED(overview_dispose) Overview overview = overview_start(arena, &report);
    VEC_EACH (member, &graded->class.members)
        if (!survey_student(&out->released, &overview, graded, member, error))
            return false;
    overview.released = out->released;
    out->unsettled = overview.unsettled;
    if (leaderboard_is_public(&overview.board))
        out->leaderboard = path_join(arena, path, REPORT_LEADERBOARD);
    return page_writers_finish(&writers, error) && write_class(&folder, &overview, error) &&
           report_folder_clear_the_rest(&folder, error);
}

// Only a leaderboard needs more than the results' summaries.
static bool survey_class(Overview *overview, GradedTask *graded, Error *error) {
    size_t released = 0;
    graded->in_full = overview->board.runs.count > 0;
    VEC_EACH (member, &graded->class.members)
        if (!survey_student(&released, overview, graded, member, error))
            return false;
    return true;
}

bool report_add_class(Html *out, GradedTask *graded, Error *error) {
    SCOPED(task_report_dispose) TaskReport report = {0};
    if (!report_open_for_site(&report, graded, error))
        return false;
    SCOPED(overview_dispose) Overview overview = overview_start(&report.arena, &report);
    if (!survey_class(&overview, graded, error))
        return false;
    class_sections_write(out, &overview);
    return true;
}

bool report_add_leaderboard(Html *out, const char **alias, Arena *arena, GradedTask *graded,
                            const Member *reader, Error *error) {
    SCOPED(task_report_dispose) TaskReport report = {0};
    if (!report_open_for_site(&report, graded, error))
        return false;
    SCOPED(overview_dispose) Overview overview = overview_start(&report.arena, &report);
    if (!leaderboard_is_public(&overview.board))
        return fail_not_found(error, "this task has no leaderboard");
    if (!survey_class(&overview, graded, error))
        return false;
    *alias = overview.board.own_alias = reader ? task_report_alias(arena, &report, reader) : NULL;
    leaderboard_write_public(out, &overview.board);
    return true;
}
