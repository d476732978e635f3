#include "app/serve/enrol.h"

#include "app/class/enrolment.h"
#include "app/platform/process.h"
#include "app/serve/review.h"
#include "plan/task_record.h"
#include "store/downloads.h"
#include "store/policies.h"
#include "store/records.h"
#include "store/results.h"

static bool same_members(const Class *one, const Class *other) {
    bool same = one->members.count == other->members.count &&
                string_equal(one->roster_path, other->roster_path) &&
                string_equal(one->course_path, other->course_path);
    for (size_t i = 0; same && i < one->members.count; i++) {
        const Member *left = &one->members.items[i], *right = &other->members.items[i];
        same = string_equal(left->id, right->id) && string_equal(left->name, right->name) &&
               string_equal(left->folder, right->folder) &&
               string_equal(left->location, right->location) &&
               (left->team == right->team || string_equal(left->team, right->team)) &&
               (left->section == right->section || string_equal(left->section, right->section));
    }
    return same;
}

// `*edit` is one that bears on the scores, or NULL.
static bool is_as_stored(bool *out, const char **edit, Action *action, const Class *class,
                         const Class *stored, Error *error) {
    SCOPED(json_dispose) json_t *files = NULL;
    PolicyChange change;
    if (!policy_compare(&change, &action->store, action->course, action->task->name, error) ||
        !records_files(&files, &action->store, stored->pass, error) ||
        !task_record_find_edit(edit, action->arena, &action->store, action->task, stored->pass,
                               error))
        return false;
    if (!*edit && change == POLICY_CHANGES_SCORES)
        *edit = "course.yaml has other dates or rules than the task was graded with";
    *out = files && !*edit && change == POLICY_SAME && same_members(class, stored);
    return true;
}

// The secret comes first: it is how the store knows that there is such a task.
static bool begin_pass(Class *class, Action *action, Error *error) {
    Store *store = &action->store;
    const char *task = action->task->name, *secret;
    Policy policy = course_policy(action->course, task);
    return records_secret(&secret, action->arena, store, task, error) &&
           records_begin_pass(class, store, task, action_actor(action), error) &&
           policy_store(store, class->pass, &policy, error) &&
           task_record_keep(store, action->scratch.path, action->task, class->pass, error);
}

static bool enrol_task(Enrolled *out, Action *action, const char *given, const char *usual,
                       bool was_edited, Error *error) {
    Class class = {0}, stored;
    DownloadPaths download;
    bool is_current, waits;
    const char *edit;
    if (!downloads_recall(&download, action->arena, &action->store, action->task->name, error) ||
        !records_class(&stored, action->arena, &action->store, action->task->name, error))
        return false;
    if (download.path)
        return true;
    const char *roster = given ? given : stored.roster_path ? NULL : usual;
    if ((roster && !enrolment_read(&class, action, roster, error)) ||
        !enrolment_recall(&class, action, &action->store, false, error) ||
        !is_as_stored(&is_current, &edit, action, &class, &stored, error) ||
        !review_decide(&waits, action, stored.pass, edit, error) ||
        (!waits && (was_edited || !is_current) && !begin_pass(&class, action, error)))
        return false;
    out->served++;
    if (!strings_contain(&out->rosters, class.roster_path))
        strings_add(action->arena, &out->rosters, class.roster_path);
    VEC_EACH (member, &class.members)
        if (member->repo[0] && !strings_contain(&out->with_repositories, action->task->name))
            strings_add(action->arena, &out->with_repositories, action->task->name);
    return true;
}

// That of the task which was graded last.
static bool find_usual_roster(const char **out, Action *action, const CourseFiles *loaded,
                              Error *error) {
    int64_t newest = 0;
    *out = NULL;
    VEC_EACH (entry, &loaded->tasks) {
        Class stored;
        if (!records_class(&stored, action->arena, &action->store, entry->task->name, error))
            return false;
        const char *path = enrolment_remembered_path(action->arena, &stored, entry->task);
        if (path && stored.pass > newest) {
            newest = stored.pass;
            *out = path;
        }
    }
    return true;
}

bool serve_enrol(Enrolled *out, Caller *caller, const CourseFiles *loaded,
                 const CourseFiles *former, const char *roster, Error *error) {
    ACTION(action, caller);
    const char *usual, *of_platform;
    *out = (Enrolled){0};
    action.course = loaded->course;
    action.is_served = true;
    if (!action_open_store(&action, error) || !action_open_scratch(&action, error) ||
        !find_usual_roster(&usual, &action, loaded, error) ||
        !platform_prepare(&of_platform, &action, error))
        return false;
    usual = usual ? usual : of_platform;
    if (!roster && !usual && loaded->tasks.count)
        return fail_input(
            error,
            "the course has no roster yet; give one with --roster FILE, a CSV with the column id");
    VEC_EACH (entry, &loaded->tasks) {
        const LoadedTask *before = former ? course_files_find(former, entry->task->name) : NULL;
        action.task = entry->task;
        if (enrol_task(out, &action, roster ? action_find_path(&action, roster) : NULL, usual,
                       before && !digest_equal(&before->files, &entry->files), error))
            continue;
        if (error->kind == ERROR_SYSTEM || roster)
            return false;
        if (!strings_contain(&out->faults, error_text(error)))
            strings_add(action.arena, &out->faults, error_text(error));
    }
    return true;
}
