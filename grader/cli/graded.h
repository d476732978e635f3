// Reading what `grade` has stored. Private to this folder.
#ifndef CLI_GRADED_H
#define CLI_GRADED_H

#include "cli/common.h"
#include "reports/terminal.h"

typedef struct {
    const Task *task;
    Class class;
} GradedTask;

typedef VEC(GradedTask) GradedTasks;

// The named tasks, which must have been graded; with no names, all that have been.
bool open_graded_tasks(GradedTasks *out, Store *store, Call *call, const Course *course,
                       const Strings *names, Error *error);
// The state of a task that has been graded before; it is a bad call if it has not.
bool open_graded_class(Store *store, Class *class, Call *call, const Task *task, Error *error);

// A stored result as it may leave pargrade: for its student, unless --show-hidden was given.
bool read_shown_result(json_t **out, const Call *call, Store *store, const Task *task,
                       const Class *class, const Member *member, Error *error);

// Says so if course.yaml has other dates or rules than the task was last graded with, and makes
// `*status` incomplete if a penalty, a rubric or the best attempt is involved.
bool remark_on_changed_policy(Status *status, Store *store, const Task *task, Error *error);
// NULL if there is none.
const Member *member_named(const Class *class, const char *id);
bool find_member(const Member **out, Call *call, const Class *class, const char *id, Error *error);
void error_unknown_student(Error *error, Call *call, const char *id, const Strings *known);
#define fail_unknown_student(...) (error_unknown_student(__VA_ARGS__), false)

#endif
