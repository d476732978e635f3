#include "cli/release_parts.h"

#include "store/releases.h"

static const Option option_output = {"--output", "-o", "FILE",
                                     "a .zip with a bundle for each student"};
static const Option option_push = {"--push", NULL, NULL,
                                   "put each bundle on a feedback branch of its repository"};
static const Option option_on_top = {"--on-top", NULL, NULL,
                                     "also add to a feedback branch that others have committed to"};
static const Option option_except = {"--except", NULL, "STUDENT",
                                     "leave this student out; may be repeated"};
static const Option option_keep_hidden = {
    "--keep-hidden", NULL, NULL, "send feedback with the hidden tests closed, and release nothing"};
static const Option option_undo = {"--undo", NULL, NULL, "close the hidden tests again"};
static const Option option_force = {"--force", NULL, NULL,
                                    "go ahead despite what the preview says should stop it"};
static const Option option_yes = {"--yes", "-y", NULL, "do it; without this, it is only a preview"};

static void release_dispose(Release *release) {
    if (release->scratch.path)
        scratch_folder_dispose(&release->scratch);
    store_dispose(&release->store);
}

static bool read_options(Release *release, Error *error) {
    const Call *call = release->call;
    bool keeping = call_value(call, &option_keep_hidden);
    release->zip = call_value(call, &option_output);
    release->pushing = call_value(call, &option_push);
    release->undoing = call_value(call, &option_undo);
    release->opening = !keeping && !release->undoing;
    bool sending = release->zip || release->pushing;
    if (release->zip && !string_ends_with(release->zip, ".zip"))
        return fail_input(
            error,
            "-o takes a name that ends in .zip; for a folder of pages, use `pargrade report`");
    if (release->undoing && (sending || keeping))
        return fail_input(error, "--undo sends nothing; leave out -o, --push and --keep-hidden");
    if (keeping && !sending)
        return fail_input(error,
                          "--keep-hidden is for sending feedback; add -o FILE.zip or --push");
    if (!release->zip &&
        (call_value(call, &option_platform) || call_value(call, &option_participants)))
        return fail_input(error, "--for and --worksheet are about a zip; add -o FILE.zip");
    return release->pushing || !call_value(call, &option_on_top) ||
           fail_input(error, "--on-top is about branches; add --push");
}

// What one member of a team learns, all do.
static bool choose_each(bool *chosen, Release *release, const Strings *ids, bool value,
                        Error *error) {
    const Class *class = &release->class;
    VEC_EACH (id, ids) {
        const Member *named;
        if (!find_member(&named, release->call, class, *id, error))
            return false;
        VEC_EACH (member, &class->members)
            if (member == named || (named->team && string_equal(member->team, named->team)))
                chosen[member - class->members.items] = value;
    }
    return true;
}

static bool choose_recipients(Release *release, Error *error) {
    Call *call = release->call;
    size_t count = release->class.members.count;
    bool *chosen = arena_alloc(&call->arena, count + 1);
    Strings named = {call->operands.items + 1, call->operands.count - 1, 0};
    Strings excepted = call_values(call, &option_except);
    release->recipients = (Recipients){&call->arena, &release->class, chosen};
    release->whole_class = !named.count && !excepted.count;
    for (size_t i = 0; i < count; i++)
        chosen[i] = !named.count;
    return choose_each(chosen, release, &named, true, error) &&
           choose_each(chosen, release, &excepted, false, error);
}

static bool prepare(Release *release, Error *error) {
    return read_options(release, error) && open_task(&release->task, release->call, false, error) &&
           open_graded_class(&release->store, &release->class, release->call, release->task,
                             error) &&
           choose_recipients(release, error) &&
           readiness_check(&release->readiness, &release->store, release->task,
                           &release->recipients, release->opening, error) &&
           (release->readiness.recipients ||
            fail_input(error, "no student is left to release to")) &&
           release_address(release, error);
}

// A release that stands is not recorded again, so that it keeps its time.
static bool mark_one(Release *release, const char *student, Error *error) {
    const char *task = release->task->name;
    const Readiness *readiness = &release->readiness;
    int64_t released;
    if (!releases_time(&released, &release->store, task, student, error))
        return false;
    bool stands =
        release->opening && released && (student || readiness->released == readiness->recipients);
    return stands || releases_set(&release->store, task, student, release->opening,
                                  records_user(&release->call->arena), error);
}

static bool mark(Release *release, Error *error) {
    if (!store_begin(&release->store, error) ||
        (release->whole_class && !mark_one(release, NULL, error)))
        return false;
    VEC_EACH (member, &release->class.members)
        if (!release->whole_class && is_recipient(&release->recipients, member) &&
            !mark_one(release, member->id, error))
            return false;
    return store_commit(&release->store, error);
}

static bool push_all(Push *pushes, Release *release, const TaskReport *task_report, Error *error) {
    Call *call = release->call;
    if (!release_open_scratch(release, error))
        return false;
    SCOPED(progress_line_dispose) ProgressLine line = progress_line_start(stderr, "pushing");
    Dispatch dispatch = {task_report, release->scratch.path, call_value(call, &option_on_top),
                         progress_sink(&line), 0};
    bool done = send_to_branches(pushes, &call->arena, &dispatch, &release->repositories, error);
    call->interruption = dispatch.interruption;
    return done;
}

// The mark comes after the zip, which may fail and has shown nobody anything, and before the
// first push, which cannot be taken back.
static bool act(Status *status, Release *release, Error *error) {
    SCOPED(task_report_dispose) TaskReport task_report = {0};
    Push *pushes =
        arena_alloc(&release->call->arena, (release->repositories.count + 1) * sizeof *pushes);
    if ((release->zip || release->pushing) &&
        !task_report_open(&task_report, &release->store, release->task, error))
        return false;
    task_report.hidden = release->opening ? HIDDEN_OPEN : HIDDEN_CLOSED;
    if ((release->zip && !send_to_zip(&task_report, &release->in_zip, release->zip, error)) ||
        ((release->opening || release->undoing) && !mark(release, error)))
        return false;
    release_write_tests(release, true);
    if (release->zip && !release_write_zip(release))
        *status = STATUS_INCOMPLETE;
    fflush(stdout);
    if (release->pushing && !push_all(pushes, release, &task_report, error))
        return false;
    if (release->pushing && !release_write_pushes(release, pushes))
        *status = STATUS_INCOMPLETE;
    return true;
}

static bool need_mending(const Addresses *addresses) {
    VEC_EACH (address, addresses)
        if (address->needs_mending)
            return true;
    return false;
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(release_dispose) Release release = {.call = call};
    if (!prepare(&release, error))
        return false;
    bool stopped = !release.undoing && !readiness_is_clear(&release.readiness) &&
                   !call_value(call, &option_force);
    bool acting = call_value(call, &option_yes) && !stopped;
    if (!acting) {
        release_write_plan(&release);
        release_write_tests(&release, false);
    }
    if (!release.undoing)
        release_write_doubts(&release, stopped);
    if (acting)
        return act(status, &release, error);
    puts(stopped ? "Nothing was done. Mend what stops it, leave those students out with --except, "
                   "or give --force."
                 : "This is a preview; --yes does it.");
    if (stopped || need_mending(&release.in_zip) || need_mending(&release.repositories))
        *status = STATUS_INCOMPLETE;
    return true;
}

const Command command_release = {
    .name = "release",
    .operands = "TASK [STUDENT...]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "give students their feedback, and open the hidden tests",
    .description =
        "Gives each student their page and their feedback as text: in a zip that Moodle or Canvas\n"
        "takes back, or on a branch of their repository. Without --yes it only shows who would "
        "get\n"
        "what. An unsettled score stops it, and so does a student who can still hand in.",
    .examples = "pargrade release max-pooling -o feedback.zip\n"
                "pargrade release max-pooling --push --except 00123 --yes\n"
                "pargrade release max-pooling --push --keep-hidden --yes\n"
                "pargrade release max-pooling --undo --yes",
    .options =
        (const Option *const[]){&option_output, &option_platform, &option_participants,
                                &option_push, &option_on_top, &option_except, &option_keep_hidden,
                                &option_undo, &option_force, &option_yes, NULL},
    .choices = &platform_choices,
    .run = run,
};
