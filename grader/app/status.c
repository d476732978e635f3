#include "app/status.h"

#include "app/class/summary.h"
#include "base/text.h"
#include "store/history.h"
#include "store/releases.h"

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

// Every other command names the task first.
static bool check_order(const Action *action, const ShowOptions *options, Error *error) {
    const Strings *names = &action->course->task_names;
    if (options->tasks.count != 1 || !strings_contain(names, options->student) ||
        strings_contain(names, options->tasks.items[0]))
        return true;
    return fail_input(error, "the student comes first here: `pargrade show %s %s`",
                      text_shown(action->arena, options->tasks.items[0]),
                      text_shown(action->arena, options->student));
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
    Strings ids = {0};
    *out = (StudentRecords){0};
    if (!action_open_course(&action, OWN_COURSE, error) || !check_order(&action, options, error) ||
        !graded_tasks_open(&tasks, &action, &options->tasks, error))
        return false;
    if (!tasks.count)
        return fail_input(error,
                          "no task has been graded yet; run `pargrade grade TASK --roster FILE`");
    VEC_EACH (graded, &tasks) {
        const Member *named = class_member(&graded->class, options->student);
        if (named &&
            !read_student(VEC_ADD(action.arena, out), &action, graded, named, options, error))
            return false;
        VEC_EACH (member, &graded->class.members)
            *VEC_ADD(action.arena, &ids) = member->id;
    }
    return out->count || fail_unknown_student(error, options->student, &ids);
}
