#include "app/class/graded.h"

#include "base/text.h"
#include "grades/grade.h"
#include "grades/price.h"
#include "judge/result.h"
#include "store/decisions.h"
#include "store/policies.h"
#include "store/releases.h"

#include "app/class/survey.h"
#include <stdlib.h>
#include <string.h>

static int by_due_time(const void *left, const void *right) {
    const EarlierTask *one = left, *other = right;
    int64_t first = policy_first_due(&one->policy), second = policy_first_due(&other->policy);
    if (first != second)
        return first < second ? -1 : 1;
    return strcmp(one->name, other->name);
}

static bool list_earlier_tasks(GradedTask *graded, Arena *arena, Error *error) {
    const Course *course = graded->task->course;
    EarlierTask own = {.name = graded->task->name, .policy = graded->policy};
    VEC_EACH (name, &course->task_names) {
        EarlierTask other = {.name = *name};
        if (string_equal(*name, own.name))
            continue;
        if (!policy_recall(&other.policy, arena, graded->store, course, *name, error) ||
            (other.policy.sections.count &&
             !records_class(&other.class, arena, graded->store, *name, error)))
            return false;
        if (policy_first_due(&other.policy) && other.policy.late_days &&
            by_due_time(&other, &own) < 0)
            *VEC_ADD(arena, &graded->earlier) = other;
    }
    if (graded->earlier.count)
        qsort(graded->earlier.items, graded->earlier.count, sizeof own, by_due_time);
    return true;
}

bool graded_task_of(GradedTask *out, Arena *arena, Store *store, const Task *task,
                    const Class *class, const Policy *policy, Error *error) {
    *out =
        (GradedTask){.store = store, .task = task, .class = *class, .survey = survey_start(arena)};
    if (policy)
        out->policy = *policy;
    else if (!policy_recall(&out->policy, arena, store, task->course, task->name, error))
        return false;
    return !out->policy.late_days || list_earlier_tasks(out, arena, error);
}

bool graded_task_read(GradedTask *out, Arena *arena, Store *store, const Task *task, Error *error) {
    Class class;
    return records_class(&class, arena, store, task->name, error) &&
           graded_task_of(out, arena, store, task, &class, NULL, error);
}

// Reading makes no state folder.
static bool read_class(Class *out, Action *action, const char *task, Error *error) {
    *out = (Class){0};
    return !action_has_state(action) ||
           (action_open_store(action, error) &&
            records_class(out, action->arena, &action->store, task, error));
}

static bool open_graded(GradedTask *out, Action *action, const Task *task, const Class *class,
                        Error *error) {
    if (!class->roster_path)
        return fail_input(error,
                          "%s has not been graded yet; run `pargrade grade %s --roster FILE`",
                          task->name, task->name);
    return graded_task_of(out, action->arena, &action->store, task, class, NULL, error);
}

bool graded_task_open(GradedTask *out, Action *action, const char *name, Error *error) {
    Class class;
    return action_open_task(action, name, OWN_COURSE, error) &&
           read_class(&class, action, action->task->name, error) &&
           open_graded(out, action, action->task, &class, error);
}

bool graded_tasks_open(GradedTasks *out, Action *action, const Strings *names, Error *error) {
    VEC_EACH (name, names->count ? names : &action->course->task_names) {
        Class class;
        const Task *task;
        if (!read_class(&class, action, *name, error))
            return false;
        if ((class.roster_path || names->count) &&
            (!task_load(&task, action->arena, action->course, *name, error) ||
             !open_graded(VEC_ADD(action->arena, out), action, task, &class, error)))
            return false;
    }
    return true;
}

Policy present_policy(const Task *task, const Class *class, const char *student) {
    Policy policy = course_policy(task->course, task->name);
    return terms_policy_for(&policy, class, student);
}

static bool read_terms(Terms *out, Arena *arena, Store *store, const char *task,
                       const Policy *policy, const Class *class, const char *student,
                       Error *error) {
    Policy own = terms_policy_for(policy, class, student);
    Decisions decisions;
    if (!decisions_of(&decisions, arena, store, task, student, error))
        return false;
    *out = terms_of(arena, &own, student, &decisions);
    return true;
}

bool graded_terms(Terms *out, Arena *arena, const GradedTask *graded, const char *student,
                  Error *error) {
    return read_terms(out, arena, graded->store, graded->task->name, &graded->policy,
                      &graded->class, student, error);
}

bool graded_add_late_days(Terms *terms, const GradedTask *graded, const Attempts *attempts,
                          Error *error) {
    if (!late_days_matter(terms, attempts))
        return true;
    VEC_EACH (task, &graded->earlier) {
        const GradedWork *work;
        Basis basis;
        Terms earlier;
        if (!results_last(&work, &basis, terms->arena, graded->store, task->name, terms->student,
                          error) ||
            !read_terms(&earlier, terms->arena, graded->store, task->name, &task->policy,
                        &task->class, terms->student, error))
            return false;
        if (work)
            late_days_add(&terms->used_before, &earlier, attempts_chosen(&work->attempts));
    }
    return true;
}

static const GradedWork *not_graded_yet(Arena *arena, const Task *task) {
    GradedWork *work = arena_alloc(arena, sizeof *work);
    Ruling ruling = ruling_of(arena, VERDICT_INTERNAL_ERROR,
                              "not graded yet; `pargrade grade %s` goes on from here", task->name);
    work->tests = result_without_runs(arena, task, &ruling);
    VEC_ADD(arena, &work->attempts.list)->incomplete = true;
    return work;
}

bool graded_grade(Grade *out, Arena *arena, const GradedTask *graded, const Member *member,
                  Error *error) {
    Store *store = graded->store;
    const char *task = graded->task->name;
    LOCK_FOR_READING(store);
    const GradedWork *work = NULL;
    Terms terms;
    Basis basis = {0};
    Pick pick;
    bool newer;
    if (!(graded->in_full ? results_last_in_full : results_last)(&work, &basis, arena, store, task,
                                                                 member->id, error) ||
        !records_pick(&pick, arena, store, task, member->id, error) ||
        !results_have_newer_work(&newer, store, task, member->id, basis, error) ||
        !graded_terms(&terms, arena, graded, member->id, error) ||
        (work && !graded_add_late_days(&terms, graded, &work->attempts, error)))
        return false;
    Circumstances circumstances = {.superseded = work && (basis.pass < graded->class.pass ||
                                                          basis.pick != pick.number || newer)};
    work = work ? work : not_graded_yet(arena, graded->task);
    if (!survey_circumstances(&circumstances, graded, member, &terms, work, error))
        return false;
    *out = grade_under(&terms, member, work, &circumstances);
    return true;
}

bool graded_secrecy(Secrecy *out, const GradedTask *graded, const Member *member, Error *error) {
    int64_t released = 0;
    bool read = releases_time(&released, graded->store, graded->task->name, member->id, error);
    *out = (Secrecy){graded->task, released != 0};
    return read;
}

Places graded_places(const GradedTask *graded, const Member *member) {
    return (Places){member->location, graded->task->course->root, graded->class.course_path};
}

bool graded_grade_for(Grade *out, Arena *arena, const Action *action, const GradedTask *graded,
                      const Member *member, Audience audience, Error *error) {
    LOCK_FOR_READING(graded->store);
    Places places = graded_places(graded, member);
    Secrecy secrecy;
    Grade grade;
    if (!graded_secrecy(&secrecy, graded, member, error) ||
        !graded_grade(&grade, arena, graded, member, error))
        return false;
    *out = action_show_grade(action, arena, &grade, audience, secrecy, &places);
    return true;
}

bool graded_remark_on_dates(const Action *action, const GradedTask *graded, Error *error) {
    const Task *task = graded->task;
    PolicyChange change;
    if (!policy_compare(&change, graded->store, task->course, task->name, error))
        return false;
    if (change == POLICY_CHANGES_DATES)
        notify(action->notices,
               "course.yaml has other dates or rules for %s than it was graded with; `pargrade "
               "grade %s --no-fetch` applies them",
               task->name, task->name);
    return true;
}

void error_unknown_student(Error *error, const char *id, const Strings *known) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *near = text_closest(id, known->items, known->count);
    error_set(error, ERROR_NOT_FOUND,
              "the roster that was graded has no student with the id \"%s\"%s",
              text_shown(&arena, id),
              near ? arena_format(&arena, "; did you mean \"%s\"?", near)
                   : "; the class's page lists the ids, as does `pargrade export TASK`");
}

bool class_find_member(const Member **out, const Class *class, const char *id, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings ids = {0};
    *out = class_member(class, id);
    if (*out)
        return true;
    VEC_EACH (member, &class->members)
        *VEC_ADD(&arena, &ids) = member->id;
    return fail_unknown_student(error, id, &ids);
}
