#include "pages/view.h"

#include "reports/discretion.h"

static void clean_for_student(const View *view) {
    const Edition *edition = view->dossier->edition;
    result_disclose(view->result, edition->task, view->dossier->released);
    result_make_discreet(view->result,
                         &(Places){view->dossier->member->location, edition->task->course->root,
                                   edition->class.course_path});
}

View view_of(Arena *arena, const Dossier *dossier, Audience audience) {
    View view = {arena, dossier, audience == FOR_STAFF, json_deep_copy(dossier->result), NULL};
    view.runs = json_object_get(view.result, "runs");
    if (!view.for_staff)
        clean_for_student(&view);
    return view;
}

void view_dispose(View *view) {
    json_dispose(&view->result);
}

const Exhibit *view_exhibit(const View *view, size_t run) {
    const Exhibit *exhibit = &view->dossier->exhibits.items[run];
    return view->for_staff || !exhibit->withheld ? exhibit : NULL;
}
