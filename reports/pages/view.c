#include "pages/view.h"

#include "reports/discretion.h"

static void clean_for_student(const View *view) {
    const TaskReport *task_report = view->student_report->task_report;
    result_disclose(view->result, task_report->task, view->student_report->released);
    result_make_discreet(view->result, &(Places){view->student_report->member->location,
                                                 task_report->task->course->root,
                                                 task_report->class.course_path});
}

View view_of(Arena *arena, const StudentReport *student_report, Audience audience) {
    View view = {arena, student_report, audience == FOR_STAFF,
                 json_deep_copy(student_report->result), NULL};
    view.runs = json_object_get(view.result, "runs");
    if (!view.for_staff)
        clean_for_student(&view);
    return view;
}

void view_dispose(View *view) {
    json_dispose(&view->result);
}

const RunDetail *view_run_detail(const View *view, size_t run) {
    const RunDetail *run_detail = &view->student_report->run_details.items[run];
    return view->for_staff || !run_detail->withheld ? run_detail : NULL;
}
