#include "app/rename.h"

#include "app/action.h"
#include "app/class/naming.h"
#include "app/platform/people.h"
#include "base/text.h"
#include "store/names.h"

#include <string.h>

static bool open_history(Action *action, NameOf what, const char **name, const char *new,
                         Error *error) {
    Strings known = {0};
    if (!action_open_course(action, OWN_COURSE, error) ||
        (action_has_state(action) &&
         (!action_open_store(action, error) ||
          !names_known(&known, action->arena, &action->store, what, error) ||
          (what == NAME_OF_STUDENT && !naming_find_id(name, action, *name, error)))))
        return false;
    const char *old = *name;
    const char *near = text_closest(old, known.items, known.count);
    if (!strings_contain(&known, old))
        return fail_not_found(error, "no %s has a history under \"%s\"%s",
                              what == NAME_OF_TASK ? "task" : "student",
                              text_shown(action->arena, old),
                              near ? arena_format(action->arena, "; did you mean \"%s\"?", near)
                                   : "; the old name comes first");
    return (new[0] && !string_equal(old, new) &&
            string_equal(new, text_shown(action->arena, new))) ||
           fail_input(error, "the new name must be plain text, and differ from the old one");
}

bool app_rename_task(Strings *stale, Caller *caller, const char *old, const char *new,
                     Error *error) {
    ACTION(action, caller);
    Strings known;
    if (!open_history(&action, NAME_OF_TASK, &old, new, error) ||
        !names_known(&known, action.arena, &action.store, NAME_OF_TASK, error))
        return false;
    const Strings *tasks = &action.course->task_names;
    bool has_old = strings_contain(tasks, old), has_new = strings_contain(tasks, new);
    if (has_old && has_new)
        return fail_input(
            error,
            "%s and %s are both tasks of the course; if they are one, remove scaffolds/%s first",
            old, new, old);
    if (strpbrk(new, "/\"\\") || (!has_old && !has_new))
        return fail_input(
            error, "the course has no task \"%s\"; name it as its folder in scaffolds/", new);
    if (has_old)
        notify(action.notices,
               "now rename the folders scaffolds/%s, testcases/%s and reference/%s, and the task "
               "in course.yaml",
               old, old, old);
    *stale = (Strings){0};
    if (strings_contain(&known, new))
        strings_add(action.arena, stale, new);
    return names_move(&action.store, NAME_OF_TASK, old, new, error);
}

bool app_rename_student(Strings *stale, Caller *caller, const char *old, const char *new,
                        Error *error) {
    ACTION(action, caller);
    const char *common;
    if (!open_history(&action, NAME_OF_STUDENT, &old, new, error) ||
        !names_common_task(&common, action.arena, &action.store, old, new, error))
        return false;
    if (common)
        return fail_input(error,
                          "%s and %s are both in the class of %s; if they are one student, take "
                          "the old id out of the roster and run `pargrade grade %s` first",
                          old, new, common, common);
    *stale = (Strings){0};
    VEC_EACH (task, &action.course->task_names) {
        bool has_old, has_new, ignored;
        if (!names_find_history(&has_old, &ignored, &action.store, *task, old, error) ||
            !names_find_history(&has_new, &ignored, &action.store, *task, new, error))
            return false;
        if (has_old && has_new)
            strings_add(action.arena, stale, *task);
    }
    return names_move(&action.store, NAME_OF_STUDENT, old, new, error) &&
           (!action.course->lti || people_write_roster(&action.store, action.course, error));
}
