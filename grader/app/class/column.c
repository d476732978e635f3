#include "app/class/column.h"

#include "grades/total.h"

static void gather_members(Column *column, Arena *arena) {
    SCOPED(map_dispose) Map seen = {0};
    column->places = arena_alloc(arena, column->tasks.count * sizeof *column->places);
    VEC_EACH (graded, &column->tasks) {
        VEC_EACH (member, &graded->class.members) {
            map_put(&column->places[graded - column->tasks.items], member->id,
                    (size_t)(member - graded->class.members.items) + 1);
            if (!map_get(&seen, member->id))
                *VEC_ADD(arena, &column->class.members) = *member;
            map_put(&seen, member->id, true);
        }
    }
}

// A total weighs each score as a share of its maximum.
static bool check_weighable(const Column *column, const Task *task, Error *error) {
    Policy policy = course_policy(task->course, task->name);
    return !column->total || task->max_score + policy_rubric_points(&policy) > 0 ||
           task->extra_points <= 0 ||
           fail_input(error,
                      "all points of %s are extra credit, so it has no maximum for %s to weigh; "
                      "move its tests into another task, or take it out of the total",
                      task->name, column->name);
}

bool column_open(Column *out, Action *action, const char *name, Error *error) {
    Strings names = {0};
    *out = (Column){.action = action, .name = name};
    if (!action_open_course(action, OWN_COURSE, error))
        return false;
    out->total = totals_find(&action->course->totals, name);
    for (size_t i = 0; i < (out->total ? out->total->weights.count : 1); i++)
        strings_add(action->arena, &names, out->total ? out->total->weights.items[i].task : name);
    if (!graded_tasks_open(&out->tasks, action, &names, error))
        return false;
    const Task *first = out->tasks.items[0].task;
    Policy policy = course_policy(action->course, first->name);
    out->title = out->total ? NULL : first->title;
    out->max_score =
        out->total ? out->total->max_score : first->max_score + policy_rubric_points(&policy);
    gather_members(out, action->arena);
    VEC_EACH (graded, &out->tasks)
        if (!check_weighable(out, graded->task, error) ||
            !graded_remark_on_dates(action, graded, error))
            return false;
    return true;
}

void column_dispose(Column *column) {
    for (size_t i = 0; column->places && i < column->tasks.count; i++)
        map_dispose(&column->places[i]);
}

static bool read_share(TaskShare *out, Arena *arena, const Column *column, size_t index,
                       const char *id, Error *error) {
    const GradedTask *graded = &column->tasks.items[index];
    size_t place = map_get(&column->places[index], id);
    Terms terms;
    out->enrolled = place > 0;
    if (out->enrolled)
        return graded_grade(&out->grade, arena, graded, &graded->class.members.items[place - 1],
                            error);
    if (!graded_terms(&terms, arena, graded, id, error))
        return false;
    out->grade.excused = terms_last(&terms, DECISION_EXCUSAL, NULL) != NULL;
    return true;
}

bool column_grade(Grade *out, Arena *arena, const Column *column, const Member *member,
                  Audience audience, Error *error) {
    if (!column->total)
        return graded_grade_for(out, arena, column->action, column->tasks.items, member, audience,
                                error);
    TaskShare *shares = arena_alloc(arena, column->tasks.count * sizeof *shares);
    for (size_t i = 0; i < column->tasks.count; i++)
        if (!read_share(&shares[i], arena, column, i, member->id, error))
            return false;
    *out = grade_of_total(arena, column->total, member, shares);
    return true;
}
