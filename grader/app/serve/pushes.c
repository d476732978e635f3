#include "app/serve/pushes.h"

#include "app/class/student_work.h"
#include "assess/assessment.h"
#include "store/polling.h"
#include "store/submissions.h"

// False if it has no answer, or cannot be read.
static bool find_answer(Digest *out, const GradedTask *graded, const Submission *push) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Digest snapshot;
    Spliced tree;
    if (!digest_parse(&snapshot, push->snapshot) ||
        !splice_stored(&tree, &arena, graded->task, graded->store->objects, &snapshot, push->within,
                       &ignored))
        return false;
    *out = tree.attempt;
    return tree.status != SPLICE_MISSING;
}

// A push that leaves the answer as it was is no new submission, but the grade names its snapshot.
static bool enter(Submission *push, Arena *arena, const GradedTask *graded, Error *error) {
    Digest answer, before;
    Submission last;
    if (!find_answer(&answer, graded, push))
        return true;
    if (!submissions_last_hand_in(&last, arena, graded->store, push, error))
        return false;
    if (last.received > push->received || string_equal(last.snapshot, push->snapshot))
        return true;
    if (last.was_pushed && find_answer(&before, graded, &last) && digest_equal(&answer, &before))
        push->number = last.number;
    return store_begin(graded->store, error) &&
           (push->number ||
            submissions_add(push, arena, graded->store, &(SentFiles){0}, NULL, error)) &&
           submissions_set_push(graded->store, push, error) && store_commit(graded->store, error);
}

// The choice of the work to grade knows the closing time, and what was sent to the server.
static bool enter_if_newest(const GradedTask *graded, const Member *member, const Arrived *arrived,
                            Error *error) {
    SCOPED(student_work_dispose) StudentWork work = {0};
    if (!student_work_begin(&work, graded, member, error))
        return false;
    const Candidate *newest = work.choice.candidates.items;
    Submission push = {.task = graded->task->name,
                       .student = member->id,
                       .team = member->team,
                       .received = arrived->time,
                       .snapshot = newest->snapshot,
                       .was_pushed = true,
                       .commit = newest->commit,
                       .within = student_work_hand_in(&work, 0).within};
    return newest->was_sent || newest->is_starter ||
           !string_equal(newest->snapshot, arrived->snapshot) ||
           enter(&push, &work.arena, graded, error);
}

bool pushes_enter(int64_t *seen, const GradedTask *graded, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    ArrivedList list;
    if (!polling_arrived(&list, seen, &arena, graded->store, graded->task->name, error))
        return false;
    VEC_EACH (arrived, &list) {
        const Member *member = class_member(&graded->class, arrived->student);
        if (member && !enter_if_newest(graded, member, arrived, error))
            return false;
    }
    return true;
}
