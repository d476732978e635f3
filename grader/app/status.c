#include "app/status.h"

#include "app/class/naming.h"
#include "app/class/summary.h"
#include "base/text.h"
#include "store/history.h"
#include "store/releases.h"

#include <limits.h>

static bool list_files(FileList *out, const Action *action, const Grade *grade, Error *error) {
    static const char *const defects[] = {[ENTRY_BAD_LINK] = "a broken link",
                                          [ENTRY_SUBMODULE] = "a submodule",
                                          [ENTRY_LFS_POINTER] = "a Git LFS pointer",
                                          [ENTRY_TOO_LARGE] = "too large to store"};
    SCOPED(arena_dispose) Arena arena = {0};
    Digest id;
    Snapshot snapshot = {0};
    *out = (FileList){.student = grade->id};
    if (digest_parse(&id, grade->receipt.snapshot) &&
        !snapshot_open(&snapshot, &arena, action->store.objects, &id, error))
        return false;
    VEC_EACH (entry, &snapshot.entries)
        *VEC_ADD(action->arena, &out->files) = (ListedFile){
            arena_strdup(action->arena, entry->path), entry->size, defects[entry->kind]};
    return true;
}

static bool list_everyones_files(TaskStatus *status, const Action *action, const GradedTask *graded,
                                 Error *error) {
    VEC_EACH (member, &graded->class.members) {
        SCOPED(arena_dispose) Arena arena = {0};
        Grade grade;
        if (!graded_grade(&grade, &arena, graded, member, error) ||
            !list_files(VEC_ADD(action->arena, &status->file_lists), action, &grade, error))
            return false;
    }
    return true;
}

static bool read_task(TaskStatus *out, const Action *action, const GradedTask *graded,
                      Error *error) {
    const char *task = graded->task->name;
    return history_last_pass(&out->graded, &out->graded_by, action->arena, graded->store, task,
                             error) &&
           releases_time(&out->released, graded->store, task, NULL, error) &&
           summary_make(&out->summary, action, graded, error) &&
           graded_remark_on_dates(action, graded, error);
}

bool app_status(CourseStatus *out, Caller *caller, const StatusOptions *options, Error *error) {
    ACTION(action, caller);
    GradedTasks tasks = {0};
    Strings names = {0};
    if (!action_open_course(&action, OWN_COURSE, error) ||
        !graded_tasks_open(&tasks, &action, &options->tasks, error))
        return false;
    *out = (CourseStatus){.course = action.course};
    VEC_EACH (graded, &tasks) {
        TaskStatus *status = VEC_ADD(action.arena, &out->graded);
        strings_add(action.arena, &names, graded->task->name);
        if (!read_task(status, &action, graded, error) ||
            (options->files && !list_everyones_files(status, &action, graded, error)))
            return false;
    }
    VEC_EACH (name, &action.course->task_names)
        if (!options->tasks.count && !strings_contain(&names, *name))
            strings_add(action.arena, &out->not_graded, *name);
    return true;
}

// The student is the word that names no task. Of several, it is the least like one.
static const char *pick_student(Strings *tasks, const Action *action, const Strings *words) {
    const Strings *names = &action->course->task_names;
    size_t chosen = 0;
    int least = INT_MAX;
    for (size_t i = 0; i < words->count; i++) {
        int likeness = strings_contain(names, words->items[i])
                           ? 2
                           : text_closest(words->items[i], names->items, names->count) != NULL;
        chosen = likeness < least ? i : chosen;
        least = likeness < least ? likeness : least;
    }
    for (size_t i = 0; i < words->count; i++)
        if (i != chosen)
            strings_add(action->arena, tasks, words->items[i]);
    return words->items[chosen];
}

static bool read_student(StudentRecord *out, const Action *action, const GradedTask *graded,
                         const Member *member, const ShowOptions *options, Error *error) {
    out->course = action->course;
    return graded_grade_for(&out->grade, action->arena, action, graded, member, options->audience,
                            error) &&
           history_of(&out->history, action->arena, graded->store, graded->task->name, member->id,
                      error) &&
           (!options->files || list_files(&out->files, action, &out->grade, error));
}

bool app_show(StudentRecords *out, Caller *caller, const ShowOptions *options, Error *error) {
    ACTION(action, caller);
    GradedTasks tasks = {0};
    Strings ids = {0}, names = {0};
    *out = (StudentRecords){0};
    if (!action_open_course(&action, OWN_COURSE, error))
        return false;
    const char *student = pick_student(&names, &action, &options->words);
    if (!graded_tasks_open(&tasks, &action, &names, error))
        return false;
    if (!tasks.count)
        return fail_input(error,
                          "no task has been graded yet; run `pargrade grade TASK --roster FILE`");
    action.task = tasks.count == 1 ? tasks.items[0].task : NULL;
    if (!naming_find_id(&student, &action, student, error))
        return false;
    VEC_EACH (graded, &tasks) {
        const Member *named = class_member(&graded->class, student);
        if (named &&
            !read_student(VEC_ADD(action.arena, out), &action, graded, named, options, error))
            return false;
        VEC_EACH (member, &graded->class.members)
            *VEC_ADD(action.arena, &ids) = member->id;
    }
    if (!out->count && strings_contain(&action.course->task_names, student))
        return fail_input(
            error, "name a student too; `pargrade status %s` is about the whole class", student);
    return out->count || fail_unknown_student(error, student, &ids);
}
