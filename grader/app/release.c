#include "app/release.h"

#include "app/class/naming.h"
#include "app/release/release.h"
#include "app/release/send.h"
#include "app/report/report.h"
#include "base/text.h"
#include "store/releases.h"

// What one member of a team learns, all do.
static bool choose_each(bool *chosen, const Release *release, const Strings *names, bool value,
                        Error *error) {
    const Class *class = &release->graded.class;
    Strings ids;
    if (!naming_find_ids(&ids, release->action, names, error))
        return false;
    VEC_EACH (id, &ids) {
        const Member *named;
        if (!class_find_member(&named, class, *id, error))
            return false;
        VEC_EACH (member, &class->members)
            if (member == named || (named->team && string_equal(member->team, named->team)))
                chosen[member - class->members.items] = value;
    }
    return true;
}

static bool choose_recipients(Release *release, Error *error) {
    const ReleaseOptions *options = release->options;
    const Class *class = &release->graded.class;
    bool *chosen = arena_alloc(release->action->arena, class->members.count + 1);
    release->recipients = (Recipients){release->action->arena, class, chosen};
    for (size_t i = 0; i < class->members.count; i++)
        chosen[i] = !options->students.count;
    return choose_each(chosen, release, &options->students, true, error) &&
           choose_each(chosen, release, &options->except, false, error);
}

static Destinations describe(const Release *release, const Readiness *readiness,
                             const Addresses *addresses) {
    Arena *arena = release->action->arena;
    Destinations destinations = {0};
    VEC_EACH (address, addresses) {
        const char *place = !address->place ? NULL
                            : addresses == &release->repositories
                                ? text_shown(arena, source_location_shown(arena, address->place))
                                : arena_format(arena, "%sfeedback.*", address->place);
        *VEC_ADD(arena, &destinations) = (Destination){
            .owner = address_owner(arena, address),
            .standing =
                address->for_team
                    ? NULL
                    : readiness->standings[address->member - release->graded.class.members.items],
            .place = place,
            .obstacle = address->obstacle,
            .needs_mending = address->needs_mending};
    }
    return destinations;
}

static bool prepare(Released *out, Release *release, Error *error) {
    static const ZipPlatform platforms[] = {[LAYOUT_FOLDERS] = PLATFORM_PLAIN,
                                            [LAYOUT_CANVAS] = PLATFORM_CANVAS,
                                            [LAYOUT_MOODLE] = PLATFORM_MOODLE};
    const ReleaseOptions *options = release->options;
    if (!graded_task_open(&release->graded, release->action, options->task, error) ||
        !choose_recipients(release, error) || !readiness_check(&out->readiness, release, error))
        return false;
    if (!out->readiness.recipients)
        return fail_input(error, "no student is left to release to");
    if (!release_address(release, error))
        return false;
    out->task = release->graded.task->name;
    out->branch = feedback_branch(release->action->arena, release->graded.task);
    out->platform = platforms[release->layout];
    out->in_zip = describe(release, &out->readiness, &release->in_zip);
    out->repositories = describe(release, &out->readiness, &release->repositories);
    out->stopped =
        options->hidden != HIDDEN_AGAIN && !readiness_is_clear(&out->readiness) && !options->force;
    return true;
}

// A release that stands is not recorded again, so that it keeps its time.
static bool record_one(const Release *release, const Readiness *readiness, const char *student,
                       Error *error) {
    const GradedTask *graded = &release->graded;
    bool revealing = release->options->hidden == HIDDEN_REVEAL;
    int64_t released;
    if (!releases_time(&released, graded->store, graded->task->name, student, error))
        return false;
    bool stands =
        revealing && released && (student || readiness->released == readiness->recipients);
    return stands || releases_set(graded->store, graded->task->name, student, revealing,
                                  action_actor(release->action), release->options->reason, error);
}

static bool record(const Release *release, const Readiness *readiness, Error *error) {
    bool whole_class = !release->options->students.count && !release->options->except.count;
    if (!store_begin(release->graded.store, error) ||
        (whole_class && !record_one(release, readiness, NULL, error)))
        return false;
    VEC_EACH (member, &release->graded.class.members)
        if (!whole_class && is_recipient(&release->recipients, member) &&
            !record_one(release, readiness, member->id, error))
            return false;
    return store_commit(release->graded.store, error);
}

static void note_push(Destination *destination, const Push *push) {
    destination->unchanged = push->outcome == PUSH_UNCHANGED;
    destination->on_top = push->outcome == PUSH_DONE_ON_TOP;
    if (push->outcome == PUSH_FAILED || push->outcome == PUSH_TIMED_OUT)
        destination->obstacle = push->message;
    if (push->outcome == PUSH_NOT_OURS)
        destination->obstacle = "the branch ends in a commit that is not pargrade's feedback for "
                                "them; look at it, and then allow adding to it (--on-top)";
    if (push->outcome == PUSH_EMPTY)
        destination->obstacle =
            "the repository is empty, and the feedback would become its default branch";
    if (destination->place)
        destination->needs_mending = destination->obstacle && push->outcome != PUSH_EMPTY;
}

static bool push_all(Released *out, const Release *release, const BundleSource *source,
                     Error *error) {
    Action *action = release->action;
    Push *pushes = arena_alloc(action->arena, (release->repositories.count + 1) * sizeof *pushes);
    if (!action_open_scratch(action, error))
        return false;
    SCOPED(activity_end) Activity activity = activity_begin(action->notices, "pushing");
    Dispatch dispatch = {source,
                         action->scratch.path,
                         release->options->on_top,
                         release->options->in_public,
                         activity.sink,
                         0};
    bool done = send_to_branches(pushes, action->arena, &dispatch, &release->repositories, error);
    action->caller->interruption = dispatch.interruption;
    for (size_t i = 0; done && i < out->repositories.count; i++)
        note_push(&out->repositories.items[i], &pushes[i]);
    out->stage = done ? RELEASE_PUSHED : out->stage;
    return done;
}

// The record comes after the zip, which may fail and has shown nobody anything, and before the
// first push, which cannot be taken back.
static bool act(Released *out, Release *release, Error *error) {
    const ReleaseOptions *options = release->options;
    SCOPED(task_report_dispose) TaskReport report = {0};
    BundleSource source = {&release->graded, &report, options->hidden == HIDDEN_REVEAL};
    out->stage = RELEASE_BEGUN;
    if (((options->zip || options->push) && !report_open_task(&report, &release->graded, error)) ||
        (options->zip && !send_to_zip(&source, &release->in_zip, options->zip, error)) ||
        (options->hidden != HIDDEN_KEEP && !record(release, &out->readiness, error)))
        return false;
    out->stage = RELEASE_RECORDED;
    return !options->push || push_all(out, release, &source, error);
}

static bool need_mending(const Destinations *destinations) {
    VEC_EACH (destination, destinations)
        if (destination->needs_mending)
            return true;
    return false;
}

bool app_release(Released *out, Caller *caller, const ReleaseOptions *options, Error *error) {
    ACTION(action, caller);
    Release release = {.action = &action, .options = options};
    *out = (Released){0};
    if (!prepare(out, &release, error))
        return false;
    out->stage = RELEASE_PREVIEWED;
    if (options->confirmed && !out->stopped && !act(out, &release, error))
        return false;
    out->ending = out->stopped || need_mending(&out->in_zip) || need_mending(&out->repositories)
                      ? ENDED_INCOMPLETE
                      : ENDED_WELL;
    return true;
}
