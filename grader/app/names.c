#include "app/action.h"
#include "app/inspect.h"

#include "author/template.h"
#include "base/map.h"
#include "store/records.h"

static Strings list_students(Action *action, const char *only, Error *error) {
    SCOPED(map_dispose) Map listed = {0};
    Strings ids = {0};
    if (!action_has_state(action) || !action_open_store(action, error))
        return ids;
    VEC_EACH (task, &action->course->task_names) {
        Class class = {0};
        if (!only || string_equal(only, *task))
            records_class(&class, action->arena, &action->store, *task, error);
        VEC_EACH (member, &class.members) {
            if (!map_get(&listed, member->id))
                *VEC_ADD(action->arena, &ids) = member->id;
            map_put(&listed, member->id, true);
        }
    }
    return ids;
}

Strings app_list_names(Caller *caller, NameKind kind, const char *task) {
    ACTION(action, caller);
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    if (kind == NAMES_OF_TEMPLATES)
        return template_names(&names, action.arena, &ignored) ? names : (Strings){0};
    bool bundled = kind == NAMES_OF_BUNDLED_TASKS || (!caller->course && !course_is_at_hand());
    if (!course_load(&action.course, action.arena,
                     bundled ? path_of_library(action.arena) : caller->course, &ignored))
        return names;
    return kind == NAMES_OF_STUDENTS ? list_students(&action, task, &ignored)
                                     : action.course->task_names;
}
