#include "app/class/grading.h"

#include "app/class/student_work.h"
#include "app/class/survey.h"
#include "grades/grade.h"
#include "plan/task_record.h"
#include "store/policies.h"

typedef struct {
    size_t member, candidate;
} Slot;

typedef struct {
    Arena arena;
    Plan *plan;
    const ClassWork *work;
    GradedTask now;        // under course.yaml's policy
    GradedTask before;     // under the stored one, for a preview
    StudentWork *students; // by member
    size_t *awaited;       // by member: how many of their hand-ins are still being graded
    size_t student_count;
    VEC(HandIn) hand_ins;
    VEC(Slot) slots; // whose each hand-in is
} Grading;

static void grading_dispose(Grading *grading) {
    for (size_t i = 0; i < grading->student_count; i++)
        student_work_dispose(&grading->students[i]);
    arena_dispose(&grading->arena);
}

static bool show_change(const Grading *grading, size_t index, bool unsandboxed, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Member *member = &grading->now.class.members.items[index];
    Circumstances circumstances = {0};
    Terms terms;
    GradedWork work;
    Grade before;
    if (!graded_terms(&terms, &arena, &grading->now, member->id, error) ||
        !student_work_choose(&work, &terms, &grading->now, &grading->students[index], unsandboxed,
                             error) ||
        !graded_grade(&before, &arena, &grading->before, member, error) ||
        !survey_circumstances(&circumstances, &grading->now, member, &terms, &work, error))
        return false;
    // The edit is what is being tried, and the stored results say nothing of who would pass.
    circumstances.edit = circumstances.unvouched = NULL;
    Grade after = grade_under(&terms, member, &work, &circumstances);
    changes_set(grading->work->preview, index, &before, &after);
    return true;
}

static bool conclude(Grading *grading, size_t index, Error *error) {
    StudentWork *student = &grading->students[index];
    bool unsandboxed = grading->plan->runner->options.unsandboxed;
    bool done = grading->work->preview
                    ? show_change(grading, index, unsandboxed, error)
                    : student_work_store(&grading->now, grading->now.class.members.items[index].id,
                                         student, unsandboxed, error);
    student_work_dispose(student);
    return done;
}

static bool take(size_t index, const Result *result, void *context, Error *error) {
    Grading *grading = context;
    Slot slot = grading->slots.items[index];
    student_work_keep(&grading->students[slot.member], slot.candidate, result);
    return --grading->awaited[slot.member] || conclude(grading, slot.member, error);
}

static bool enter(Grading *grading, size_t index, Error *error) {
    StudentWork *student = &grading->students[index];
    size_t most = grading->work->most_attempts;
    if (!student_work_begin(student, &grading->now, &grading->now.class.members.items[index],
                            error))
        return false;
    for (size_t i = 0; i < student->choice.candidates.count && (!most || i < most); i++) {
        if (student->results[i])
            continue;
        HandIn hand_in = student_work_hand_in(student, i);
        hand_in.within = hand_in.within ? arena_strdup(&grading->arena, hand_in.within) : NULL;
        *VEC_ADD(&grading->arena, &grading->hand_ins) = hand_in;
        *VEC_ADD(&grading->arena, &grading->slots) = (Slot){index, i};
        grading->awaited[index]++;
    }
    return true;
}

static bool is_chosen(const Grading *grading, size_t member) {
    return !grading->work->chosen || grading->work->chosen[member];
}

// Choosing may take a while, so nothing is written until it is over: others wait for the store.
static bool enter_all(Grading *grading, Error *error) {
    const GradedTask *graded = &grading->now;
    const char *scratch = grading->plan->runner->scratch[SCOPE_COURSE].path;
    for (size_t i = 0; i < grading->student_count; i++)
        if (is_chosen(grading, i) && !enter(grading, i, error))
            return false;
    if (!grading->work->preview &&
        (!task_record_keep(graded->store, scratch, graded->task, graded->class.pass, error) ||
         !store_begin(graded->store, error) ||
         !policy_store(graded->store, graded->class.pass, &graded->policy, error)))
        return false;
    for (size_t i = 0; i < grading->student_count; i++)
        if (is_chosen(grading, i) && !grading->awaited[i] && !conclude(grading, i, error))
            return false;
    return store_commit(graded->store, error);
}

bool class_grade(Plan *plan, const Class *class, const ClassWork *work, const ProgressSink *sink,
                 Error *error) {
    SCOPED(grading_dispose)
    Grading grading = {.plan = plan, .work = work, .student_count = class->members.count};
    Store *store = &plan->runner->stores[SCOPE_COURSE];
    Policy policy = course_policy(plan->task->course, plan->task->name);
    grading.students = arena_alloc(&grading.arena, class->members.count * sizeof(StudentWork));
    grading.awaited = arena_alloc(&grading.arena, class->members.count * sizeof(size_t));
    if (!graded_task_of(&grading.now, &grading.arena, store, plan->task, class, &policy, error) ||
        (work->preview &&
         !graded_task_of(&grading.before, &grading.arena, store, plan->task, class, NULL, error)) ||
        !enter_all(&grading, error))
        return false;
    Batch batch = {grading.hand_ins.items, grading.hand_ins.count, take, &grading};
    return !batch.count || work->executor(plan, &batch, sink, error);
}
