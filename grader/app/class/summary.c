#include "app/class/summary.h"

#include "store/decisions.h"

// Extensions are given before there is a roster to check their ids against.
static bool notify_of_stray_extensions(const Action *action, const GradedTask *graded,
                                       Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Decisions decisions;
    Strings strays = {0};
    if (!decisions_of(&decisions, &arena, graded->store, graded->task->name, NULL, error))
        return false;
    VEC_EACH (decision, &decisions)
        if (decision->kind == DECISION_EXTENSION && !decision->undone &&
            !class_member(&graded->class, decision->student))
            strings_add(&arena, &strays, decision->student);
    action_notify_of_students(action, "given an extension, but not in the roster", &strays);
    return true;
}

static bool add_student(ClassSummary *summary, const GradedTask *graded, const Member *member,
                        Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Grade grade;
    if (!graded_grade(&grade, &arena, graded, member, error))
        return false;
    class_table_add(&summary->table, &grade);

    return true;
}

bool summary_make(ClassSummary *out, const Action *action, const GradedTask *graded, Error *error) {
    const Task *task = graded->task;
    int64_t first;
    *out = (ClassSummary){.task = arena_strdup(action->arena, task->name),
                          .table.arena = action->arena};
    if (!notify_of_stray_extensions(action, graded, error) ||
        !records_first_collection(&first, graded->store, task->name, error))
        return false;
    VEC_EACH (member, &graded->class.members)
        if (!add_student(out, graded, member, error))
            return false;
    out->first_collected_late =
        out->table.late_by_sight && first > course_schedule(task->course, task->name)->due;
    return true;
}
