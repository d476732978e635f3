#include "cli/graded.h"

#include "assess/attempt.h"
#include "base/path.h"
#include "base/text.h"
#include "judge/result.h"
#include "plan/task_record.h"
#include "reports/feedback.h"
#include "store/results.h"

static const Option option_output = {"--show-output", NULL, NULL,
                                     "also show what each rank printed, and how it ended"};

typedef struct {
    Call *call;
    const Task *task; // as it is now
    Store store;
    ScratchFolder scratch;
    Runner runner; // in a copy of the course, where nothing has been run
    Plan *plan;
    Digest snapshot;
    const char *within;
    int64_t pass;
    json_t *recorded, *replayed;
} Replay;

static void replay_dispose(Replay *replay) {
    json_decref(replay->recorded);
    json_decref(replay->replayed);
    runner_dispose(&replay->runner);
    scratch_folder_dispose(&replay->scratch);
    store_dispose(&replay->store);
}

static bool read_record(Replay *replay, Error *error) {
    Call *call = replay->call;
    Class class;
    const Member *member;
    Basis basis;
    if (!open_graded_class(&replay->store, &class, call, replay->task, error) ||
        !find_member(&member, call, &class, call->operands.items[1], error) ||
        !records_result(&replay->recorded, &basis, &replay->store, replay->task->name, member->id,
                        error))
        return false;
    const char *own = json_get_text(replay->recorded, "snapshot");
    const char *fixed = json_get_text(replay->recorded, "fixed_snapshot");
    const char *picked = json_get_text(replay->recorded, "picked");
    replay->pass = basis.pass;
    if (own)
        replay->within = member_within(member, picked);
    return digest_parse(&replay->snapshot, fixed ? fixed : own) ||
           fail_input(error, "no work of %s has been graded, so there is nothing to run again",
                      text_shown(&call->arena, member->id));
}

static bool load_copy(const Task **out, Replay *replay, Error *error) {
    Arena *arena = &replay->call->arena;
    const char *name = replay->task->name;
    const Course *loaded;
    RecordState state;
    if (!scratch_folder_open(&replay->scratch, arena, replay->store.folder, error))
        return false;
    const char *folder = path_join(arena, replay->scratch.path, "course");
    if (!task_record_restore(&state, folder, &replay->store, replay->task, replay->pass, error) ||
        !course_load(&loaded, arena, folder, error))
        return false;
    if (state == RECORD_DIFFERS)
        remark("%s or course.yaml has changed since; this runs them as they were", name);
    if (state == RECORD_NONE)
        remark("no copy of %s was kept with this result; this runs it as it is now", name);
    Course *course = arena_copy(arena, loaded, sizeof *loaded);
    course->mpi = replay->task->course->mpi;
    return task_load(out, arena, course, name, error);
}

static bool set_up(Replay *replay, Error *error) {
    Call *call = replay->call;
    bool emulated = json_get_bool(replay->recorded, "emulated");
    RunnerOptions options = {
        .keeps_grades = true, .may_emulate = emulated, .must_emulate = emulated};
    const Task *task;
    const char *secret;
    if (!load_copy(&task, replay, error) ||
        !open_runner(&replay->runner, call, task->course, options, error) ||
        !records_secret(&secret, &call->arena, &replay->store, task->name, error) ||
        !records_set_secret(&replay->runner.stores[SCOPE_COURSE], task->name, secret, error))
        return false;
    runner_mask_course(&replay->runner, replay->task->course->root);
    runner_mask(&replay->runner, replay->store.folder);
    return plan_make(&replay->plan, &replay->runner, task, error);
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    (void)error;
    const Replay *replay = context;
    assessment->plan = replay->plan;
    assessment->scope = SCOPE_CALL;
    assessment->shows_output = call_value(replay->call, &option_output);
    attempt_splice(assessment, replay->store.objects, &replay->snapshot, replay->within);
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    (void)error;
    ((Replay *)context)->replayed = json_incref(assessment->result);
    return true;
}

static const char *outcome_of(Arena *arena, const json_t *run) {
    return run ? arena_format(arena, "%s (%s)", verdict_words(result_verdict(run)),
                              points_text(arena, run, "score"))
               : "no such run";
}

static Status write_comparison(const Terminal *terminal, const Replay *replay) {
    Arena *arena = &replay->call->arena;
    const json_t *then = json_object_get(replay->recorded, "runs"), *run;
    const json_t *now = json_object_get(replay->replayed, "runs");
    size_t index, differing = 0;
    fputc('\n', terminal->stream);
    json_array_foreach (now, index, run) {
        const char *before = outcome_of(arena, json_array_get(then, index));
        if (!verdict_is_final(result_verdict(run)) || string_equal(before, outcome_of(arena, run)))
            continue;
        differing++;
        terminal_write_block(terminal, "",
                             arena_format(arena, "%s: recorded %s, now %s",
                                          json_get_text(run, "label"), before,
                                          outcome_of(arena, run)));
    }
    if (differing || json_array_size(then) != json_array_size(now)) {
        terminal_write(
            terminal, TONE_BAD,
            "This differs from the record, which still stands; `pargrade adjust` changes "
            "a score.\n");
        return STATUS_FAILURE;
    }
    bool complete = result_is_complete(replay->replayed);
    terminal_write(terminal, complete ? TONE_GOOD : TONE_OPEN,
                   complete
                       ? "Every run ended as recorded.\n"
                       : "Some runs could not be judged here, so the record is not confirmed.\n");
    return complete ? STATUS_DONE : STATUS_INCOMPLETE;
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(replay_dispose) Replay replay = {.call = call};
    if (!open_task(&replay.task, call, false, error) || !read_record(&replay, error) ||
        !set_up(&replay, error))
        return false;
    bool done = queue_work_off(&replay.runner, &(Intake){1, prepare, finish, &replay}, NULL, error);
    call->interruption = replay.runner.interruption;
    if (!done)
        return false;
    if (!call_value(call, &option_show_hidden))
        result_hide(replay.replayed);
    Terminal terminal = terminal_of(stdout);
    feedback_write(&terminal, replay.replayed);
    *status = write_comparison(&terminal, &replay);
    return true;
}

const Command command_replay = {
    .name = "replay",
    .operands = "TASK STUDENT",
    .least = 2,
    .most = 2,
    .summary = "run a disputed result again from its record",
    .description =
        "Builds and runs the stored hand-in afresh, with the task's files and the generated input\n"
        "as they were, and compares each run with the record. It changes no grade.",
    .examples = "pargrade replay derivative 00123\n"
                "pargrade replay derivative 00123 --show-hidden --show-output",
    .options = (const Option *const[]){&option_output, &option_show_hidden, &option_jobs,
                                       &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
