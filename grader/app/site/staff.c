#include "app/site_staff.h"

#include "app/class/summary.h"
#include "app/report/report.h"
#include "app/serve/review.h"
#include "app/site/views.h"
#include "store/duties.h"
#include "store/serving.h"

bool staff_may_act_for(bool *out, Visit *visit, const char *task, const char *student,
                       Error *error) {
    *out = visit->person.role == AS_INSTRUCTOR;
    return visit->person.role != AS_ASSISTANT ||
           duties_cover(out, visit->store, visit->person.id, task, student, error);
}

bool staff_require_student(Visit *visit, const char *task, const char *student, Error *error) {
    bool may;
    return visit_require(visit, AS_ASSISTANT, error) &&
           staff_may_act_for(&may, visit, task, student, error) &&
           (may ||
            fail_forbidden(error, "this student has not been given to you; an instructor can "
                                  "do that on the page of the assistants"));
}

static void leave_names_out(Dashboard *dashboard, const Visit *visit) {
    VEC_EACH (waiting, &dashboard->queue)
        if (visit_hides_names(visit, waiting->submission.task))
            waiting->submission.student = waiting->submission.id = NULL;
    VEC_EACH (class, &dashboard->classes)
        for (HoldKind kind = 0; kind < HOLD_KIND_COUNT && visit_hides_names(visit, class->task);
             kind++)
            class->table.holds.kinds[kind].students = 0;
}

bool app_dashboard(Dashboard *out, Visit *visit, Error *error) {
    const CourseFiles *loaded = &visit->shared->loaded;
    Caller caller = {.arena = visit->arena};
    ACTION(action, &caller);
    *out = (Dashboard){.course = loaded->course};
    if (!visit_require(visit, AS_ASSISTANT, error) ||
        !serving_get(&out->fault, visit->arena, visit->store, SERVING_FAULT, error) ||
        !serving_get(&out->cluster_trouble, visit->arena, visit->store, SERVING_CLUSTER, error) ||
        !site_read_queue(&out->queue, visit, error))
        return false;
    VEC_EACH (entry, &loaded->tasks) {
        GradedTask graded;
        if (!graded_task_read(&graded, visit->arena, visit->store, entry->task, error))
            return false;
        graded.files_are_followed = !out->fault;
        if (review_waiting_edit(visit->arena, visit->store, entry->task->name, graded.class.pass))
            strings_add(visit->arena, &out->edited, entry->task->name);
        if (graded.class.pass &&
            !summary_make(VEC_ADD(visit->arena, &out->classes), &action, &graded, error))
            return false;
    }
    leave_names_out(out, visit);
    return true;
}

bool app_class_detail(Html *out, Visit *visit, const char *task, Error *error) {
    GradedTask graded;
    return visit_named_task(&graded, visit, task, error) && report_add_class(out, &graded, error);
}

bool app_student_detail(Grade *out, Html *sections, Visit *visit, const char *task,
                        const char *stem, Audience audience, Error *error) {
    Seat seat = {0};
    if (!visit_named_task(&seat.graded, visit, task, error))
        return false;
    VEC_EACH (member, &seat.graded.class.members)
        if (string_equal(html_file_stem(visit->arena, member->id), stem))
            seat.member = member;
    seat.graded.in_full = true;
    if (!seat.member)
        return fail_not_found(error, "this task has no such student");
    if (!seat_read(&seat, visit, error))
        return false;
    *out = seat.grade;
    return seat_add_detail(sections, &seat, visit->arena, &seat.grade, SHOW_GRADE,
                           audience == AUDIENCE_STAFF_WITH_HIDDEN ? FOR_STAFF : FOR_STUDENT, error);
}
