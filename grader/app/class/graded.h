// Reads what `grade` has stored, and hands it to grades/ to be made into grades.
#ifndef APP_CLASS_GRADED_H
#define APP_CLASS_GRADED_H

#include "app/action.h"
#include "grades/terms.h"
#include "store/records.h"
#include "store/results.h"

typedef struct Survey Survey;

// A task whose late days are spent before another's.
typedef struct {
    const char *name;
    Policy policy;
    Class class; // only if sections have dates of their own
} EarlierTask;

typedef struct {
    Store *store;
    const Task *task;
    Class class;
    Policy policy;
    bool in_full;             // grades are read with their runs' provenance, which takes longer
    bool files_are_followed;  // by a server, which begins a new pass when they are edited
    VEC(EarlierTask) earlier; // in the order of their due times
    Survey *survey;
} GradedTask;

typedef VEC(GradedTask) GradedTasks;

// Under `policy`; if that is NULL, under the policy of the task's last `grade`.
bool graded_task_of(GradedTask *out, Arena *arena, Store *store, const Task *task,
                    const Class *class, const Policy *policy, Error *error);
// With the class that was last graded, which is empty if there is none.
bool graded_task_read(GradedTask *out, Arena *arena, Store *store, const Task *task, Error *error);
// Opens the action's course, task and store. It is a bad call if the task has not been graded.
bool graded_task_open(GradedTask *out, Action *action, const char *name, Error *error);
// The named tasks of the action's course, which must have been graded; with no names, all that
// have.
bool graded_tasks_open(GradedTasks *out, Action *action, const Strings *names, Error *error);

// As course.yaml has it now, with the dates of the student's section.
Policy present_policy(const Task *task, const Class *class, const char *student);
// The terms lack the late days of earlier tasks, which are looked up only where they matter.
bool graded_terms(Terms *out, Arena *arena, const GradedTask *graded, const char *student,
                  Error *error);
bool graded_add_late_days(Terms *terms, const GradedTask *graded, const Attempts *attempts,
                          Error *error);
// A student whom no `grade` has reached gets an internal error.
bool graded_grade(Grade *out, Arena *arena, const GradedTask *graded, const Member *member,
                  Error *error);
// The same, as the audience may read it.
bool graded_grade_for(Grade *out, Arena *arena, const Action *action, const GradedTask *graded,
                      const Member *member, Audience audience, Error *error);
bool graded_secrecy(Secrecy *out, const GradedTask *graded, const Member *member, Error *error);
Places graded_places(const GradedTask *graded, const Member *member);

// Says so if course.yaml has other dates than the task was last graded with, which bear on no
// score.
bool graded_remark_on_dates(const Action *action, const GradedTask *graded, Error *error);

bool class_find_member(const Member **out, const Class *class, const char *id, Error *error);
void error_unknown_student(Error *error, const char *id, const Strings *known);
#define fail_unknown_student(...) (error_unknown_student(__VA_ARGS__), false)

#endif
