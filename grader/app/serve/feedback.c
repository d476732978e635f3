#include "app/serve/feedback.h"

#include "app/class/graded.h"
#include "app/release.h"

static bool list_released(Strings *out, Caller *caller, const char *task, Error *error) {
    ACTION(action, caller);
    GradedTask graded;
    if (!graded_task_open(&graded, &action, task, error))
        return false;
    VEC_EACH (member, &graded.class.members) {
        Secrecy secrecy;
        if (!graded_secrecy(&secrecy, &graded, member, error))
            return false;
        if (secrecy.released)
            *VEC_ADD(action.arena, out) = member->id;
    }
    return out->count || fail_input(error, "the task is released to nobody");
}

// What could stop a release was weighed when it was made. A score that is held has no number.
bool feedback_send(Chore *chore, Caller *caller, const char *task, const char *zip, Error *error) {
    ReleaseOptions options = {.task = task,
                              .zip = zip,
                              .reason = chore->reason,
                              .push = !zip,
                              .on_top = chore->on_top,
                              .in_public = chore->in_public,
                              .force = true,
                              .confirmed = true};
    Released released;
    if (!list_released(&options.students, caller, task, error) ||
        !app_release(&released, caller, &options, error))
        return false;
    VEC_EACH (each, zip ? &released.in_zip : &released.repositories) {
        chore->sent += !each->obstacle;
        if (each->obstacle)
            *VEC_ADD(caller->arena, &chore->left_out) =
                arena_format(caller->arena, "%s: %s", each->owner, each->obstacle);
    }
    return true;
}
