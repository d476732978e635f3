// A release from the site, which students see on their own pages. Chores send the feedback
// elsewhere.
#include "app/site_triage.h"

#include "app/site/state.h"
#include "course/platforms.h"
#include "store/releases.h"

bool app_preview_release(ReleasePreview *out, Visit *visit, const char *task, Error *error) {
    Caller caller = visit_caller(visit);
    GradedTask graded;
    Released released;
    if (!visit_require(visit, AS_INSTRUCTOR, error) ||
        !visit_task(&graded, &(const Member *){NULL}, visit, task, error) ||
        !app_release(&released, &caller, &(ReleaseOptions){.task = task}, error))
        return false;
    Hasher hasher = hasher_start();
    hasher_add_strings(&hasher, &released.readiness.not_ready);
    Digest stamp = hasher_finish(&hasher);
    const LtiSettings *lti = graded.task->course->lti;
    Span window = course_marking(graded.task->course, task).regrades;
    *out = (ReleasePreview){.readiness = released.readiness,
                            .takes_requests = window.days || window.seconds,
                            .gradebook = lti && lti->scores == SEND_RELEASED ? lti->name : NULL,
                            .students = graded.class.members.count,
                            .stamp = arena_strdup(visit->arena, stamp.hex)};
    return releases_list(&out->records, visit->arena, visit->store, task, error);
}

bool app_release_on_site(Visit *visit, const char *task, ReleaseChoice choice, const char *reason,
                         const char *stamp, Error *error) {
    Caller caller = visit_caller(visit);
    ReleasePreview preview;
    Released released;
    if (!app_preview_release(&preview, visit, task, error) || !visit_check_reason(reason, error))
        return false;
    if (choice != RELEASE_UNDONE && !string_equal(stamp, preview.stamp))
        return fail_input(error,
                          "the class has changed since the preview; load it again and look first");
    ReleaseOptions options = {.task = task,
                              .except = choice == RELEASE_TO_READY ? preview.readiness.not_ready
                                                                   : (Strings){0},
                              .hidden = choice == RELEASE_UNDONE ? HIDDEN_AGAIN : HIDDEN_REVEAL,
                              .reason = reason,
                              .force = choice == RELEASE_DESPITE_DOUBTS,
                              .confirmed = true};
    return app_release(&released, &caller, &options, error) &&
           (!released.stopped ||
            fail_input(error, "nothing was released; the preview says what stops it"));
}
