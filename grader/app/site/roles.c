// Who has which students, and seeing the site as one of them.
#include "app/site_triage.h"

#include "app/site/state.h"
#include "app/site_staff.h"

bool app_assistants_on_site(Assistants *out, Visit *visit, Error *error) {
    Caller caller = visit_caller(visit);
    return visit_require(visit, AS_ASSISTANT, error) && app_list_assistants(out, &caller, error);
}

bool app_assign_on_site(Visit *visit, Duty *duty, Error *error) {
    Caller caller = visit_caller(visit);
    return visit_require(visit, AS_INSTRUCTOR, error) && visit_check_reason(duty->reason, error) &&
           app_assign(duty, &caller, error);
}

// `*task` is the first that has the student.
static bool find_student(const Member **out, const char **task, Visit *visit, const char *id,
                         Error *error) {
    VEC_EACH (entry, &visit->shared->loaded.tasks) {
        Class class;
        *task = entry->task->name;
        if (!records_class(&class, visit->arena, visit->store, *task, error))
            return false;
        if ((*out = class_member(&class, id)))
            return true;
    }
    return fail_not_found(error, "no roster has that student");
}

bool app_view_as(Visit *visit, const char *student, bool would_write, Error *error) {
    const Member *member;
    const char *task;
    if (!visit_require(visit, AS_ASSISTANT, error))
        return false;
    if (would_write)
        return fail_forbidden(error, "you are viewing the site as a student, which is read-only");
    if (!find_student(&member, &task, visit, student, error) ||
        !staff_require_student(visit, task, student, error))
        return false;
    visit->viewer = visit->person.role;
    visit->person = (Person){AS_STUDENT, member->id, member->name};
    return true;
}
