#include "pages/report.h"

#include "pages/class_page.h"
#include "pages/page_writers.h"

static bool survey_student(size_t *released, Overview *overview, const Member *member,
                           Error *error) {
    SCOPED(student_report_dispose) StudentReport student_report = {0};
    if (!student_report_open_briefly(&student_report, overview->task_report, member, error))
        return false;
    overview_add(overview, &student_report);
    *released += student_report.released;
    return true;
}

// The index comes last, so that none of its links leads nowhere.
static bool write_class(ReportFolder *report_folder, Overview *overview, Error *error) {
    SCOPED(buf_dispose) Buf board = {0};
    SCOPED(buf_dispose) Buf index = {0};
    if (leaderboard_is_public(&overview->board)) {
        leaderboard_render(&board, &overview->board);
        if (!report_folder_put(report_folder, REPORT_LEADERBOARD, &board, error))
            return false;
    }
    class_page_render(&index, overview);
    return report_folder_put(report_folder, REPORT_INDEX, &index, error);
}

bool report_write(ReportSummary *out, Store *store, const Task *task, const char *folder,
                  Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(task_report_dispose) TaskReport task_report = {0};
    ReportFolder report_folder;
    size_t released = 0;
    if (!task_report_open(&task_report, store, task, error) ||
        !report_folder_open(&report_folder, &arena, folder, task->name, error))
        return false;
    SCOPED(page_writers_dispose)
    PageWriters page_writers = page_writers_start(&report_folder, &task_report);
    SCOPED(overview_dispose) Overview overview = overview_start(&arena, &task_report);
    VEC_EACH (member, &task_report.class.members)
        if (!survey_student(&released, &overview, member, error))
            return false;
    *out = (ReportSummary){task_report.class.members.count, overview.unsettled, released,
                           leaderboard_is_public(&overview.board)};
    return page_writers_finish(&page_writers, error) &&
           write_class(&report_folder, &overview, error) &&
           report_folder_clear_the_rest(&report_folder, error);
}
