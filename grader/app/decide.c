// Extensions, excusals and adjustments, and taking decisions back.
#include "app/class/deciding.h"

#include "base/text.h"
#include "base/units.h"
#include "course/dates.h"
#include "store/decisions.h"

// The id may also be in another task's roster.
static bool check_student(const Deciding *deciding, const char *id, Error *error) {
    Action *action = deciding->action;
    Strings known = {0};
    if (class_member(&deciding->graded.class, id))
        return true;
    VEC_EACH (task, &action->course->task_names) {
        Class class;
        if (!records_class(&class, action->arena, &action->store, *task, error))
            return false;
        VEC_EACH (member, &class.members)
            *VEC_ADD(action->arena, &known) = member->id;
    }
    if (strings_contain(&known, id))
        return true;
    if (deciding->graded.class.roster_path)
        return fail_unknown_student(error, id, &known);
    notify(action->notices,
           "no roster so far has the id \"%s\"; `grade` will say if this task's lacks it",
           text_shown(action->arena, id));
    return true;
}

// A student's section may not be known yet. A span then counts from their due time once it is.
static bool read_due_time(int64_t *out, const Deciding *deciding, const char *student,
                          const char *until, const char *by, Error *error) {
    const Action *action = deciding->action;
    const Course *course = action->course;
    const Class *class = &deciding->graded.class;
    Policy policy = present_policy(action->task, class, student);
    int64_t due = class_member(class, student) ? policy.due : policy_first_due(&policy);
    Span span;
    if (!due)
        return fail_input(error, "%s has no due time to extend; give it one in course.yaml",
                          action->task->name);
    if (by && !span_parse(&span, by))
        return fail_input(error, "--by takes a time with its unit, such as 2d or 12h, not \"%s\"",
                          text_shown(action->arena, by));
    if (by)
        *out = span_end(course->timezone, due, span);
    else if (!date_parse(out, until, course->timezone, DAY_END, error))
        return fail_within(error, "--until");
    return *out > due || fail_input(error, "%s is not after the task's own due time, %s",
                                    course_format_time(action->arena, course, *out),
                                    course_format_time(action->arena, course, due));
}

// An extension ends `until` a date, or its `item` later.
static bool record_for_each(Decided *out, Deciding *deciding, Decision decision, const char *until,
                            Error *error) {
    Strings named = {0};
    VEC_EACH (student, &deciding->options->students) {
        if (strings_contain(&named, *student))
            continue;
        strings_add(deciding->action->arena, &named, *student);
        decision.student = *student;
        if ((decision.kind == DECISION_EXTENSION &&
             !read_due_time(&decision.date, deciding, *student, until, decision.item, error)) ||
            !check_student(deciding, *student, error))
            return false;
        deciding_queue(deciding, decision);
    }
    return deciding_record(out, deciding, error);
}

bool app_extend(Decided *out, Caller *caller, const DecisionOptions *options, const char *until,
                const char *by, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    Decision decision = {.kind = DECISION_EXTENSION, .item = by};
    return deciding_open_early(&deciding, &action, options, error) &&
           record_for_each(out, &deciding, decision, until, error);
}

bool app_excuse(Decided *out, Caller *caller, const DecisionOptions *options, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    return deciding_open_early(&deciding, &action, options, error) &&
           record_for_each(out, &deciding, (Decision){.kind = DECISION_EXCUSAL}, NULL, error);
}

bool app_adjust(Decided *out, Caller *caller, const DecisionOptions *options, const char *points,
                const char *score, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    Decision decision = {.kind = points ? DECISION_ADJUSTMENT : DECISION_SCORE};
    Strings named = {0};
    if (!deciding_open(&deciding, &action, options, error) ||
        !deciding_read_points(&decision.points, points ? "--points" : "--score",
                              points ? points : score, error))
        return false;
    if (!points && decision.points < 0)
        return fail_input(error, "a score is not below 0; to take points off, adjust by points");
    VEC_EACH (student, &deciding.options->students) {
        const Member *member;
        if (!class_find_member(&member, &deciding.graded.class, *student, error))
            return false;
        Grade grade;
        if (!graded_grade(&grade, action.arena, &deciding.graded, member, error))
            return false;
        decision.student = member->id;
        decision.basis = grade.tests.earned;
        if (!strings_contain(&named, member->id))
            deciding_queue(&deciding, decision);
        strings_add(action.arena, &named, member->id);
    }
    return deciding_record(out, &deciding, error);
}

bool app_list_decisions(Decided *out, Caller *caller, const char *task, Error *error) {
    ACTION(action, caller);
    if (!action_open_task(&action, task, OWN_COURSE, error) || !action_open_store(&action, error))
        return false;
    *out = (Decided){.course = action.course, .task = action.task->name};
    return decisions_of(&out->decisions, action.arena, &action.store, out->task, NULL, error);
}

static bool is_being_undone(const Deciding *deciding, int64_t number) {
    VEC_EACH (undoing, &deciding->queued)
        if (undoing->undoes == number)
            return true;
    return false;
}

static bool queue_undoing(Deciding *deciding, Decisions *decisions, const char *text,
                          Error *error) {
    const char *task = deciding->action->task->name;
    int64_t number = 0;
    bool is_number = parse_integer(&number, text + (text[0] == '#'));
    VEC_EACH (decision, decisions) {
        if (!is_number || decision->number != number)
            continue;
        if (is_being_undone(deciding, number))
            return true;
        if (decision->undone || decision->kind == DECISION_UNDO)
            return fail_input(error, "%s %s; make the decision again if it should hold", text,
                              decision->undone ? "was taken back already" : "took another back");
        // The first of a class's settlements stands for them all, and a deduction for its uses.
        bool is_alone = deciding->options->students.count;
        VEC_EACH (other, decisions) {
            if (other->undone || (other != decision && (is_alone || other->batch != number)))
                continue;
            other->undone = true;
            deciding_queue(deciding, (Decision){.student = other->student,
                                                .kind = DECISION_UNDO,
                                                .undoes = other->number});
        }
        return true;
    }
    return fail_not_found(error, "%s has no decision \"%s\"; `pargrade undo %s` lists them", task,
                          text_shown(deciding->action->arena, text), task);
}

bool app_undo(Decided *out, Caller *caller, const DecisionOptions *options, const Strings *numbers,
              Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    Decisions decisions;
    if (!deciding_open_early(&deciding, &action, options, error) ||
        !decisions_of(&decisions, action.arena, &action.store, action.task->name, NULL, error))
        return false;
    VEC_EACH (number, numbers)
        if (!queue_undoing(&deciding, &decisions, *number, error))
            return false;
    return deciding_record(out, &deciding, error);
}
