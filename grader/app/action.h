// What an action holds open while it runs. Private to this module.
#ifndef APP_ACTION_H
#define APP_ACTION_H

#include "app/caller.h"
#include "assess/executor.h"
#include "grades/visibility.h"
#include "schedule/runner.h"

// Each part is zero until it is opened. It must not move once one is.
typedef struct {
    Caller *caller;
    Arena *arena;
    const Notices *notices;
    const Course *course;
    const Task *task;
    Store store;
    ScratchFolder scratch; // in the store's folder
    Runner runner;
    int lock;
    bool is_served; // so a student needs no repository
} Action;

Action action_begin(Caller *caller);
// What the runner allocated lives on in the caller's arena.
void action_end(Action *action);
#define ACTION(name, caller) SCOPED(action_end) Action name = action_begin(caller)

typedef enum {
    OWN_COURSE,
    COURSE_OR_BUNDLED, // a kit's task or the bundled ones stand in where there is no course
} CourseNeed;

bool action_open_course(Action *action, CourseNeed need, Error *error);
bool action_open_task(Action *action, const char *name, CourseNeed need, Error *error);
// If other users can read this file or folder of the course, it is closed, with a notice.
void action_close_part(const Action *action, const char *name);
// The same for the folders with the task's solution and hidden tests. Opening a task does it.
void action_close_secrets(const Action *action, const Task *task);
// Makes the state folder if there is none.
bool action_open_store(Action *action, Error *error);
bool action_open_scratch(Action *action, Error *error);
// `own` brings the action's own choices.
bool action_open_runner(Action *action, const Course *course, const RunOptions *options,
                        RunnerOptions own, Error *error);
// For trying the action's course out, with CUDA on the CPU where need be.
bool action_open_trial_runner(Action *action, const RunOptions *options, Error *error);

bool action_has_state(const Action *action);
const char *action_account(const Action *action);
// The name that the caller gave, or else the account's.
const char *action_actor(const Action *action);
bool action_uses_cluster(const Course *course, ExecutorChoice choice);
Executor *action_executor(const Action *action, ExecutorChoice choice);
// A path as the user gave it, which is tried in the current folder and then in the course's.
const char *action_find_path(const Action *action, const char *path);
// "2 students: TEXT:", and then all of them; nothing if there are none.
void action_notify_of_students(const Action *action, const char *text, const Strings *students);
// The grade as the audience may read it. It lives in `arena`.
Grade action_show_grade(const Action *action, Arena *arena, const Grade *grade, Audience audience,
                        Secrecy secrecy, const Places *places);

#endif
