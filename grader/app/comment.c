#include "app/comment.h"

#include "app/marking/alike.h"
#include "app/marking/pile.h"

static bool open_on_student(Deciding *out, const Member **member, Action *action,
                            const DecisionOptions *options, Error *error) {
    return deciding_open(out, action, options, error) &&
           class_find_member(member, &out->graded.class, out->options->students.items[0], error);
}

bool app_comment(Decided *out, Caller *caller, const DecisionOptions *options,
                 const CommentOptions *comment, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    const Member *member;
    return open_on_student(&deciding, &member, &action, options, error) &&
           comment_on(out, &deciding, member, comment, error);
}

bool app_comment_on_alike(Decided *out, Caller *caller, const DecisionOptions *options,
                          const CommentOptions *comment, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    const Member *member;
    Alikes group;
    Failure failure;
    if (!open_on_student(&deciding, &member, &action, options, error) ||
        !alike_find(&group, &failure, action.arena, &deciding.graded, member, SIZE_MAX, error))
        return false;
    notify(action.notices, "the mistake that they share: %s", failure.summary);
    return alike_comment(out, &deciding, &group, comment, error);
}

bool app_list_deductions(UsedDeductions *out, Caller *caller, const char *task, Error *error) {
    ACTION(action, caller);
    GradedTask graded;
    return graded_task_open(&graded, &action, task, error) &&
           read_used_deductions(out, action.arena, &graded, error);
}

bool app_write_deduction(Decided *out, Caller *caller, const DecisionOptions *options,
                         const char *number, const Wording *wording, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    UsedDeductions all;
    const UsedDeduction *former = NULL;
    return deciding_open(&deciding, &action, options, error) &&
           read_used_deductions(&all, action.arena, &deciding.graded, error) &&
           (!number || find_deduction(&former, &all, number, error)) &&
           queue_deduction(&deciding, former ? &former->deduction : NULL, wording, error) &&
           deciding_record(out, &deciding, error);
}

bool app_marking_progress(MarkingProgress *out, Caller *caller, const char *task, Error *error) {
    ACTION(action, caller);
    GradedTask graded;
    Pile pile;
    return graded_task_open(&graded, &action, task, error) &&
           pile_make(&pile, action.arena, &graded, error) && pile_progress(out, &pile, NULL, error);
}
