#include "app/site/submit.h"

#include "app/serve/own_run.h"
#include "base/text.h"
#include "collect/hints.h"
#include "store/submissions.h"

#include <math.h>
#include <string.h>

enum { HOUR = 60 * 60, LONGEST_NAME = 255, LONGEST_KEY = 200, SOON = 5 };

static double amount_of(const Use *use, RationKind kind) {
    return kind == RATION_GPU_MINUTES ? use->is_trial * use->gpu_seconds / 60
                                      : use->is_trial == (kind == RATION_TRIALS);
}

static RationLeft allowance_of(Ration ration, RationKind kind, const Uses *uses, int64_t now) {
    RationLeft allowance = {ration, ration.amount, 0};
    VEC_EACH (use, uses) {
        if (!amount_of(use, kind) || (ration.per && use->received <= now - ration.per))
            continue;
        allowance.left -= amount_of(use, kind);
        allowance.more_at =
            allowance.more_at || !ration.per ? allowance.more_at : use->received + ration.per;
    }
    allowance.left = fmax(allowance.left, 0);
    return allowance;
}

bool allowances_read(RationLeft *out, const Visit *visit, const Task *task, const Member *member,
                     int64_t now, Error *error) {
    Quota quota = course_quota(task->course, task->name);
    Uses uses;
    if (!submissions_uses(&uses, visit->arena, visit->store, task->name, member->id, member->team,
                          error))
        return false;
    for (RationKind kind = 0; kind < RATION_COUNT; kind++)
        out[kind] = allowance_of(quota.rations[kind], kind, &uses, now);
    return true;
}

// These hold for every course, so that nobody can fill the queue or the disk.
static bool check_rate(int64_t *retry_at, const Visit *visit, const Submission *sent,
                       Error *error) {
    Uses uses;
    size_t unfinished = 0, recent = 0;
    if (!submissions_uses(&uses, visit->arena, visit->store, sent->task, sent->student, sent->team,
                          error))
        return false;
    VEC_EACH (use, &uses) {
        // Trials never use up the room for a hand-in.
        if (use->is_trial != sent->is_trial)
            continue;
        unfinished += !use->is_done;
        if (use->received > sent->received - HOUR && !recent++)
            *retry_at = use->received + HOUR;
    }
    if (recent >= MOST_PER_HOUR)
        return fail_busy(error, "the server takes at most %d of these in an hour from one student",
                         MOST_PER_HOUR);
    *retry_at = sent->received + SOON;
    return unfinished < MOST_UNFINISHED ||
           fail_busy(error,
                     "%d of your submissions are still waiting; send more when some are done",
                     MOST_UNFINISHED);
}

static bool check_quota(int64_t *retry_at, const Visit *visit, const Task *task,
                        const Member *member, const Submission *sent, Error *error) {
    RationLeft allowances[RATION_COUNT];
    if (!allowances_read(allowances, visit, task, member, sent->received, error))
        return false;
    for (RationKind kind = 0; kind < RATION_COUNT; kind++) {
        const RationLeft *allowance = &allowances[kind];
        bool is_spent = kind == RATION_GPU_MINUTES ? allowance->left <= 0 : allowance->left < 1;
        if (!allowance->ration.is_set || !is_spent || sent->is_trial == (kind == RATION_HAND_INS))
            continue;
        *retry_at = allowance->more_at ? allowance->more_at : sent->received + HOUR;
        return fail_busy(
            error, "you have used the %g %s that this task allows%s", allowance->ration.amount,
            ration_noun(kind),
            allowance->more_at
                ? arena_format(visit->arena, "; there are more at %s",
                               course_format_time(visit->arena, task->course, allowance->more_at))
                : "");
    }
    return true;
}

static bool is_fit_name(Arena *arena, const char *name) {
    const char *fenced = arena_format(arena, "/%s/", name);
    return strlen(name) <= LONGEST_NAME && path_stays_inside(name) && !strstr(fenced, "//") &&
           !strstr(fenced, "/./");
}

static bool check_files(Arena *arena, const SentFiles *files, Error *error) {
    if (!files->count)
        return fail_input(error,
                          "no file was sent; choose one, or put it in a field named \"file\"");
    if (files->count > MOST_SENT_FILES)
        return fail_input(error,
                          "at most %d files can be sent; leave out what the task does not need, or "
                          "pack them into a zip",
                          MOST_SENT_FILES);
    VEC_EACH (file, files) {
        if (!is_fit_name(arena, file->name))
            return fail_input(error,
                              "\"%.80s\" cannot be a file's name; give a relative one of at most "
                              "%d bytes, without \"..\" or empty steps",
                              text_shown(arena, file->name), LONGEST_NAME);
        for (const SentFile *other = files->items; other < file; other++)
            if (path_is_under(file->name, other->name) || path_is_under(other->name, file->name))
                return fail_input(error, "two files are named \"%s\"; send one of them",
                                  text_shown(arena, other->name));
    }
    return true;
}

bool task_has_visible_run(const Task *task) {
    VEC_EACH (run, &task->runs)
        if (!run->hidden)
            return true;
    return false;
}

static bool check_options(Arena *arena, const Task *task, const SubmitOptions *options,
                          Error *error) {
    if (options->key && strlen(options->key) > LONGEST_KEY)
        return fail_input(error, "an idempotency key may have at most %d bytes", LONGEST_KEY);
    if (options->is_trial && !task_has_visible_run(task))
        return fail_input(error, "this task has no visible test to try");
    if (own_run_is_set(&options->own_run) && !options->is_trial)
        return fail_input(error, "only a trial takes your own arguments, input or ranks");
    return check_files(arena, &options->files, error) &&
           (!own_run_is_set(&options->own_run) || own_run_check(task, &options->own_run, error));
}

bool present_terms(Terms *out, const Visit *visit, const GradedTask *graded, const Member *member,
                   Error *error) {
    GradedTask now = *graded;
    now.policy = course_policy(graded->task->course, graded->task->name);
    return graded_terms(out, visit->arena, &now, member->id, error);
}

// A look right now tells what was pushed before this hand-in from what is pushed after it.
static void hint_at_repository(const Visit *visit, const Member *member, const Submission *sent) {
    SCOPED(error_dispose) Error ignored = {0};
    if (member->location[0] && !sent->is_trial)
        hints_leave(visit->store, sent->task, member->location, &ignored);
}

static bool accept(Submission *out, int64_t *retry_at, Visit *visit, const SubmitOptions *options,
                   Error *error) {
    GradedTask graded;
    const Member *member;
    Terms terms;
    if (!visit_task(&graded, &member, visit, options->task, error))
        return false;
    if (!member)
        return fail_forbidden(error, "only students hand in; staff can use `pargrade test`");
    if (!check_options(visit->arena, graded.task, options, error) ||
        !store_begin(visit->store, error) ||
        !submissions_find_by_key(out, visit->arena, visit->store, member->id, options->key,
                                 error) ||
        !present_terms(&terms, visit, &graded, member, error))
        return false;
    if (out->id)
        return (string_equal(out->task, graded.task->name) && out->is_trial == options->is_trial) ||
               fail_input(error,
                          "that idempotency key was used for something else; send a new one");
    if (terms.closes && options->received > terms.closes)
        return fail_forbidden(error, "this task closed %s, and takes nothing more",
                              terms_format_time(&terms, terms.closes));
    *out = (Submission){.task = graded.task->name,
                        .student = member->id,
                        .team = member->team,
                        .received = options->received,
                        .is_trial = options->is_trial,
                        .own_run = options->own_run};
    hint_at_repository(visit, member, out);
    return check_rate(retry_at, visit, out, error) &&
           check_quota(retry_at, visit, graded.task, member, out, error) &&
           site_note_recovery(visit, error) &&
           submissions_add(out, visit->arena, visit->store, &options->files, options->key, error) &&
           store_commit(visit->store, error);
}

bool app_submit(Submission *out, int64_t *retry_at, Visit *visit, const SubmitOptions *options,
                Error *error) {
    bool accepted = accept(out, retry_at, visit, options, error);
    store_roll_back(visit->store);
    if (!accepted && error->kind == ERROR_SYSTEM)
        site_note_failure(visit->site);
    return accepted;
}
