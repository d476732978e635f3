#include "app/class/summary.h"

#include "store/decisions.h"
#include "store/serving.h"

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

static bool spans_a_closing(const Outage *outage, const Policy *policy) {
    for (size_t i = 0; i <= policy->sections.count; i++) {
        Policy own = policy_in_section(policy, i ? &policy->sections.items[i - 1] : NULL);
        int64_t closes = terms_closing(&own, own.due);
        if (outage->from < closes && closes <= outage->until)
            return true;
    }
    return false;
}

// Nobody could hand in then, and nothing was taken afterwards.
static bool find_outage(const char **out, Arena *arena, const GradedTask *graded, Error *error) {
    const Course *course = graded->task->course;
    Outages outages;
    if (!serving_outages(&outages, arena, graded->store, error))
        return false;
    Outage present;
    if (serving_is_down(&present, graded->store))
        *VEC_ADD(arena, &outages) = present;
    VEC_EACH (outage, &outages)
        if (spans_a_closing(outage, &graded->policy))
            *out = arena_format(
                arena,
                "The server was down from %s until %s, across the closing time. To take the work "
                "that could not be handed in, move \"closes\" in course.yaml.",
                course_format_time(arena, course, outage->from),
                course_format_time(arena, course, outage->until));
    return true;
}

bool summary_make(ClassSummary *out, const Action *action, const GradedTask *graded, Error *error) {
    const Task *task = graded->task;
    int64_t first;
    *out = (ClassSummary){.task = arena_strdup(action->arena, task->name),
                          .table.arena = action->arena};
    if (!notify_of_stray_extensions(action, graded, error) ||
        !find_outage(&out->outage, action->arena, graded, error) ||
        !records_first_collection(&first, graded->store, task->name, error))
        return false;
    VEC_EACH (member, &graded->class.members)
        if (!add_student(out, graded, member, error))
            return false;
    out->first_collected_late =
        out->table.late_by_sight && first > policy_first_due(&graded->policy);
    return true;
}
