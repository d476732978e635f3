#include "app/release/bundle.h"

#include "pages/student_page.h"
#include "reports/feedback.h"

void bundle_dispose(Bundle *bundle) {
    buf_dispose(&bundle->page);
    buf_dispose(&bundle->text);
}

bool bundle_make(Bundle *out, const BundleSource *source, const Address *address, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(student_report_dispose) StudentReport report = {0};
    const GradedTask *graded = source->graded;
    Places places = graded_places(graded, address->member);
    Grade grade;
    if (!graded_grade(&grade, &arena, graded, address->member, error))
        return false;
    StudentView view = student_view(&arena, &grade, (Secrecy){graded->task, source->reveals},
                                    &places, address->for_team);
    if (!student_report_open(&report, source->report, address->member, &grade, &view, error))
        return false;
    student_page_render(&out->page, &report, &view);
    return feedback_as_text(&out->text, graded->task->title, &view, error);
}
