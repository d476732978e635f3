#include "app/action.h"

#include "base/fs.h"
#include "base/text.h"
#include "course/kit.h"
#include "sandbox/sandbox.h"
#include "slurm/slurm.h"

#include <pwd.h>
#include <unistd.h>

Action action_begin(Caller *caller) {
    return (Action){
        .caller = caller, .arena = caller->arena, .notices = &caller->notices, .lock = -1};
}

void action_end(Action *action) {
    if (action->runner.interruption)
        action->caller->interruption = action->runner.interruption;
    fd_dispose(&action->lock);
    arena_take_over(action->arena, &action->runner.arena);
    runner_dispose(&action->runner);
    scratch_folder_dispose(&action->scratch);
    store_dispose(&action->store);
}

bool action_open_course(Action *action, CourseNeed need, Error *error) {
    const char *folder = action->caller->course;
    const char *kit = folder ? folder : kit_find_above(action->arena);
    if (need == COURSE_OR_BUNDLED && kit && kit_is_at(kit))
        folder = path_join(action->arena, kit, KIT_COURSE);
    if (need == COURSE_OR_BUNDLED && !folder && !course_is_at_hand()) {
        folder = path_of_library(action->arena);
        notify(action->notices,
               "no course here or above, so the bundled tasks are used; -C COURSE names another");
    }
    if (!course_load(&action->course, action->arena, folder, error))
        return false;
    action_close_part(action, ".pargrade");
    return true;
}

bool action_open_task(Action *action, const char *name, CourseNeed need, Error *error) {
    if (!action_open_course(action, need, error) ||
        !task_load(&action->task, action->arena, action->course, name, error))
        return false;
    action_close_secrets(action, action->task);
    return true;
}

bool action_open_store(Action *action, Error *error) {
    if (!action->store.database &&
        !store_open(&action->store, action->arena,
                    store_folder_of(action->arena, action->course->root), STORE_DURABLE, error))
        return false;
    if (action->caller->patience > 0)
        store_set_patience(&action->store, action->caller->patience);
    return true;
}

bool action_open_scratch(Action *action, Error *error) {
    return action->scratch.path ||
           scratch_folder_open(&action->scratch, action->arena, action->store.folder, error);
}

bool action_open_runner(Action *action, const Course *course, const RunOptions *options,
                        RunnerOptions own, Error *error) {
    Arena *arena = action->arena;
    own.notices = action->notices;
    own.jobs = options->jobs;
    own.unsandboxed = options->unsandboxed;
    own.no_shortcuts = options->no_shortcuts;
    own.must_emulate = options->emulate;
    own.course_is_ours = !own.keeps_grades &&
                         (kit_around(arena, course) ||
                          string_equal(course->root, path_resolve(arena, path_of_library(arena))));
    if (own.unsandboxed)
        notify(action->notices, "--no-sandbox: hand-ins are built and run %s",
               sandbox_changes_users() ? "as other users, with your network"
                                       : "with all your rights");
    return runner_open(&action->runner, course, &own, error);
}

bool action_open_trial_runner(Action *action, const RunOptions *options, Error *error) {
    return action_open_runner(action, action->course, options, (RunnerOptions){.may_emulate = true},
                              error);
}

bool action_has_state(const Action *action) {
    return fs_exists(store_folder_of(action->arena, action->course->root));
}

const char *action_account(const Action *action) {
    struct passwd entry, *account;
    char room[4096];
    getpwuid_r(getuid(), &entry, room, sizeof room, &account);
    return account ? arena_strdup(action->arena, account->pw_name)
                   : arena_format(action->arena, "%u", (unsigned)getuid());
}

const char *action_actor(const Action *action) {
    return action->caller->name ? action->caller->name : action_account(action);
}

bool action_uses_cluster(const Course *course, ExecutorChoice choice) {
    return choice == EXECUTOR_OF_COURSE ? course->slurm.is_default : choice == EXECUTOR_SLURM;
}

Executor *action_executor(const Action *action, ExecutorChoice choice) {
    return action_uses_cluster(action->course, choice) ? executor_slurm : executor_local;
}

const char *action_find_path(const Action *action, const char *path) {
    const char *in_course = path_join(action->arena, action->course->root, path);
    return !fs_exists(path) && action->caller->course && fs_exists(in_course) ? in_course : path;
}

void action_notify_of_students(const Action *action, const char *text, const Strings *students) {
    SCOPED(buf_dispose) Buf list = {0};
    strings_join(&list, students, "; ");
    if (students->count)
        notify(action->notices, "%zu student%s: %s:\n  %s", students->count,
               text_plural(students->count), text, buf_text(&list));
}

static void notify_of_faults(const Action *action, Arena *arena, const char *id,
                             const Result *result) {
    Strings faults = {0};
    if (result->verdict == VERDICT_INTERNAL_ERROR)
        strings_add(arena, &faults, result->message);
    VEC_EACH (run, &result->runs)
        if (result->ran && run->verdict == VERDICT_INTERNAL_ERROR &&
            !strings_contain(&faults, run->message))
            strings_add(arena, &faults, run->message);
    VEC_EACH (fault, &faults)
        notify(action->notices, "%s%sinternal error: %s", id ? id : "", id ? ": " : "", *fault);
}

Grade action_show_grade(const Action *action, Arena *arena, const Grade *grade, Audience audience,
                        Secrecy secrecy, const Places *places) {
    Grade shown = *grade;
    if (audience != AUDIENCE_STAFF_WITH_HIDDEN)
        shown = grade_without_hidden(arena, grade, secrecy);
    if (audience == AUDIENCE_STUDENT)
        notify_of_faults(action, arena, grade->id, &shown.tests);
    return audience >= AUDIENCE_STUDENT ? student_view(arena, grade, secrecy, places, false).grade
                                        : shown;
}
