#include "cli/graded.h"

#include "base/fs.h"
#include "base/text.h"
#include "class/class.h"
#include "grades/stored_policy.h"
#include "judge/result.h"
#include "store/releases.h"
#include "store/results.h"

// Reading makes no state folder.
static bool read_class(Class *out, Store *store, Call *call, const Course *course, const char *task,
                       Error *error) {
    const char *folder = runner_state_folder(&call->arena, course);
    *out = (Class){0};
    if (!fs_exists(folder))
        return true;
    return (store->database || store_open(store, &call->arena, folder, STORE_DURABLE, error)) &&
           records_class(out, &call->arena, store, task, error);
}

bool open_graded_class(Store *store, Class *class, Call *call, const Task *task, Error *error) {
    if (!read_class(class, store, call, task->course, task->name, error))
        return false;
    return class->roster_path ||
           fail_input(error, "%s has not been graded yet; run `pargrade grade %s --roster FILE`",
                      task->name, task->name);
}

bool open_graded_tasks(GradedTasks *out, Store *store, Call *call, const Course *course,
                       const Strings *names, Error *error) {
    VEC_EACH (name, names->count ? names : &course->task_names) {
        GradedTask graded;
        if (!read_class(&graded.class, store, call, course, *name, error))
            return false;
        if (!graded.class.roster_path && !names->count)
            continue;
        if (!task_load(&graded.task, &call->arena, course, *name, error) ||
            (!graded.class.roster_path &&
             !open_graded_class(store, &graded.class, call, graded.task, error)))
            return false;
        *VEC_ADD(&call->arena, out) = graded;
    }
    return true;
}

bool read_shown_result(json_t **out, const Call *call, Store *store, const Task *task,
                       const Class *class, const Member *member, Error *error) {
    HOLD_FOR_READING(store);
    int64_t released;
    if (!releases_time(&released, store, task->name, member->id, error) ||
        !class_result(out, store, task, class, member, error))
        return false;
    provenance_remove_all(*out);
    if (!call_value(call, &option_show_hidden))
        result_disclose(*out, task, released != 0);
    return true;
}

void error_unknown_student(Error *error, Call *call, const char *id, const Strings *known) {
    const char *near = text_closest(id, known->items, known->count);
    error_set(error, ERROR_INPUT, "the roster that was graded has no student with the id \"%s\"%s",
              text_shown(&call->arena, id),
              near ? arena_format(&call->arena, "; did you mean \"%s\"?", near)
                   : "; `pargrade export TASK` lists the ids");
}

bool remark_on_changed_policy(Status *status, Store *store, const Task *task, Error *error) {
    PolicyChange change;
    if (!policy_compare(&change, store, task->course, task->name, error))
        return false;
    if (change == POLICY_CHANGES_SCORES)
        *status = STATUS_INCOMPLETE;
    if (change != POLICY_SAME)
        remark("course.yaml has other dates or rules for %s than it was graded with; `pargrade "
               "grade %s --no-fetch` applies them",
               task->name, task->name);
    return true;
}

const Member *member_named(const Class *class, const char *id) {
    VEC_EACH (member, &class->members)
        if (string_equal(member->id, id))
            return member;
    return NULL;
}

bool find_member(const Member **out, Call *call, const Class *class, const char *id, Error *error) {
    Strings ids = {0};
    *out = member_named(class, id);
    if (*out)
        return true;
    VEC_EACH (member, &class->members)
        strings_add(&call->arena, &ids, member->id);
    return fail_unknown_student(error, call, id, &ids);
}
