#include "app/test.h"

#include "app/class/graded.h"
#include "app/class/naming.h"
#include "assess/assess_all.h"
#include "base/text.h"
#include "plan/task_record.h"
#include "reports/terminal.h"

// The action's runner works in a copy of the course, where nothing has been run.
typedef struct {
    Action *action;
    const ReplayOptions *options;
    const GradedWork *recorded;
    int64_t pass;
    HandIn hand_in;
    Plan *plan;
    Result replayed;
} Replay;

static bool read_record(Replay *replay, Error *error) {
    Action *action = replay->action;
    GradedTask graded;
    const Member *member;
    const char *id;
    Basis basis;
    if (!graded_task_open(&graded, action, replay->options->task, error) ||
        !naming_find_id(&id, action, replay->options->student, error) ||
        !class_find_member(&member, &graded.class, id, error) ||
        !results_last_in_full(&replay->recorded, &basis, action->arena, &action->store,
                              action->task->name, member->id, error))
        return false;
    const Receipt *receipt = replay->recorded ? &replay->recorded->receipt : NULL;
    if (!receipt || !digest_parse(&replay->hand_in.snapshot, receipt_graded_snapshot(receipt)))
        return fail_input(error, "no work of %s has been graded, so there is nothing to run again",
                          text_shown(action->arena, member->id));
    replay->pass = basis.pass;
    replay->hand_in.within = receipt->snapshot ? member_within(member, receipt) : NULL;
    return true;
}

static bool load_copy(const Task **out, const Replay *replay, Error *error) {
    Action *action = replay->action;
    const char *name = action->task->name;
    const Course *loaded;
    RecordState state;
    if (!action_open_scratch(action, error))
        return false;
    const char *folder = path_join(action->arena, action->scratch.path, "course");
    if (!task_record_restore(&state, folder, &action->store, action->task, replay->pass, error) ||
        !course_load(&loaded, action->arena, folder, error))
        return false;
    if (state == RECORD_DIFFERS)
        notify(action->notices, "%s or course.yaml has changed since; this runs them as they were",
               name);
    if (state == RECORD_NONE)
        notify(action->notices,
               "no copy of %s was kept with this result; this runs it as it is now", name);
    Course *course = arena_copy(action->arena, loaded, sizeof *loaded);
    course->mpi = action->course->mpi;
    course->footprints = action->course->footprints;
    return task_load(out, action->arena, course, name, error);
}

static bool set_up(Replay *replay, Error *error) {
    Action *action = replay->action;
    RunnerOptions own = {.keeps_grades = true, .may_emulate = replay->recorded->tests.emulated};
    const Task *task;
    const char *secret;
    if (!load_copy(&task, replay, error) ||
        !action_open_runner(action, task->course, &replay->options->run, own, error) ||
        !records_secret(&secret, action->arena, &action->store, task->name, error) ||
        !records_set_secret(&action->runner.stores[SCOPE_COURSE], task->name, secret, error))
        return false;
    runner_mask_course(&action->runner, action->course->root);
    runner_mask(&action->runner, action->store.folder);
    return plan_make(&replay->plan, &action->runner, task, error);
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    (void)error;
    const Replay *replay = context;
    assessment->plan = replay->plan;
    assessment->scope = SCOPE_CALL;
    assessment->shows_output = replay->options->show_output;
    assessment_splice(assessment, replay->action->store.objects, &replay->hand_in.snapshot,
                      replay->hand_in.within);
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    (void)error;
    Replay *replay = context;
    replay->replayed = result_copy(replay->action->arena, &assessment->result);
    return true;
}

static const char *outcome_of(Arena *arena, const RunResults *runs, size_t index) {
    if (index >= runs->count)
        return "no such run";
    const RunResult *run = &runs->items[index];
    return arena_format(arena, "%s (%s)", verdict_words(run->verdict),
                        verdict_is_final(run->verdict) ? points_text(arena, run->earned) : "-");
}

static void compare(Replayed *out, Arena *arena, const RunResults *then) {
    const RunResults *now = &out->grade.tests.runs;
    for (size_t i = 0; i < now->count; i++) {
        RunChange change = {now->items[i].label, outcome_of(arena, then, i),
                            outcome_of(arena, now, i)};
        if (verdict_is_final(now->items[i].verdict) && !string_equal(change.recorded, change.now))
            *VEC_ADD(arena, &out->changes) = change;
    }
    out->ending = out->changes.count || then->count != now->count ? ENDED_IN_FAILURE
                  : out->grade.complete                           ? ENDED_WELL
                                                                  : ENDED_INCOMPLETE;
}

bool app_replay(Replayed *out, Caller *caller, const ReplayOptions *options, Error *error) {
    ACTION(action, caller);
    Replay replay = {.action = &action, .options = options};
    if (!read_record(&replay, error) || !set_up(&replay, error) ||
        !assess_all(&action.runner, &(AssessmentSource){1, prepare, finish, &replay}, NULL, error))
        return false;
    Grade grade = grade_of_trial(&replay.replayed);
    *out = (Replayed){.grade = action_show_grade(&action, action.arena, &grade, options->audience,
                                                 (Secrecy){0},
                                                 &(Places){.course = action.course->root})};
    compare(out, action.arena, &replay.recorded->tests.runs);
    return true;
}
