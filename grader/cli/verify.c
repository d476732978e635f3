#include "cli/common.h"

#include "base/text.h"
#include "course/kit.h"
#include "judge/result.h"
#include "judge/variant.h"
#include "reports/feedback.h"

#include <stdint.h>

static const Option option_allow_skipped = {"--allow-skipped", NULL, NULL,
                                            "exit with 0 if all that this machine could run held"};

// One of a task's own hand-ins, and how it fared.
typedef struct {
    Plan *plan;
    Variant variant;
    json_t *result;
} Specimen;

typedef struct {
    Terminal terminal;
    ProgressLine progress;
    VEC(Specimen) specimens;
    size_t reported, name_width;
    size_t tally[OUTCOME_COUNT];
} Verification;

static void verification_dispose(Verification *verification) {
    progress_line_dispose(&verification->progress);
    VEC_EACH (specimen, &verification->specimens)
        json_decref(specimen->result);
}

static bool is_reference(const Specimen *specimen) {
    return specimen->variant.path == specimen->plan->task->reference;
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    const Specimen *specimen = &((Verification *)context)->specimens.items[assessment->tag];
    assessment->plan = specimen->plan;
    assessment->scope = SCOPE_CALL;
    assessment->is_reference = is_reference(specimen);
    return plan_splice_own(&assessment->tree, &assessment->arena, specimen->plan,
                           specimen->variant.path, error);
}

static void report(Verification *verification, const Specimen *specimen) {
    static const char *const words[] = {"ok", "FAILED", "skipped", "error"};
    static const Tone tones[] = {TONE_GOOD, TONE_BAD, TONE_OPEN, TONE_OPEN};
    SCOPED(arena_dispose) Arena arena = {0};
    const Terminal *terminal = &verification->terminal;
    VariantCheck check = judge_variant(&arena, &specimen->variant, specimen->result);
    verification->tally[check.outcome]++;
    progress_line_dispose(&verification->progress);
    terminal_write_cell(terminal, tones[check.outcome], words[check.outcome], 7);
    terminal_write_cell(
        terminal, TONE_PLAIN,
        arena_format(&arena, "%s: %s", specimen->plan->task->name, specimen->variant.name),
        verification->name_width);
    terminal_write_block(
        terminal, "",
        arena_format(&arena, "%s%s", check.text,
                     json_get_bool(specimen->result, "emulated") ? " (emulated)" : ""));
    if (check.outcome == OUTCOME_FAILED ||
        (check.outcome != OUTCOME_HELD && is_reference(specimen)) ||
        (check.outcome == OUTCOME_ERROR && verification->tally[OUTCOME_ERROR] == 1))
        feedback_write_failures(terminal, specimen->result, "    ");
    fflush(terminal->stream);
}

// Reports in the order of the list, whatever the order in which they finish.
static bool finish(const Assessment *assessment, void *context, Error *error) {
    (void)error;
    Verification *verification = context;
    Specimen *specimens = verification->specimens.items;
    specimens[assessment->tag].result = json_incref(assessment->result);
    while (verification->reported < verification->specimens.count &&
           specimens[verification->reported].result)
        report(verification, &specimens[verification->reported++]);
    return true;
}

static void add_specimen(Verification *verification, Plan *plan, const Variant *variant) {
    *VEC_ADD(&plan->runner->arena, &verification->specimens) = (Specimen){plan, *variant, NULL};
    size_t width = terminal_width_of(plan->task->name) + terminal_width_of(variant->name) + 2;
    verification->name_width = width > verification->name_width ? width : verification->name_width;
}

static bool add_task(Verification *verification, Runner *runner, const Task *task, Error *error) {
    Plan *plan;
    if (!plan_make(&plan, runner, task, error))
        return false;
    add_specimen(verification, plan, &(Variant){"reference", task->reference, "passed", NULL});
    if (task->starter)
        add_specimen(verification, plan, task->starter);
    VEC_EACH (variant, &task->wrong)
        add_specimen(verification, plan, variant);
    return true;
}

typedef VEC(const Task *) Tasks;

static bool load_tasks(Tasks *out, Call *call, const Course *course, Error *error) {
    const Strings *names = call->operands.count ? &call->operands : &course->task_names;
    if (kit_around(&call->arena, course))
        return fail_input(error,
                          "a kit has no reference to verify; `pargrade test` tests your work");
    if (!names->count)
        return fail_input(error, NO_TASK_YET ", or write %s/scaffolds/TASK/task.yaml",
                          course->root);
    VEC_EACH (name, names) {
        const Task **task = VEC_ADD(&call->arena, out);
        if (!task_load(task, &call->arena, course, *name, error))
            return false;
        if (!(*task)->reference)
            return fail_input(error,
                              "%s has no reference to verify; put a solution in reference/%s/%s",
                              *name, *name, (*task)->submit.items[0].name);
    }
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    const Course *course;
    Tasks tasks = {0};
    SCOPED(runner_dispose) Runner runner = {0};
    SCOPED(verification_dispose)
    Verification verification = {.terminal = terminal_of(stdout),
                                 .progress = progress_line_start(stderr, "verifying")};
    if (!open_course(&course, call, true, error) || !load_tasks(&tasks, call, course, error) ||
        !open_runner(&runner, call, course, (RunnerOptions){.may_emulate = true}, error))
        return false;
    VEC_EACH (task, &tasks)
        if (!add_task(&verification, &runner, *task, error))
            return false;
    Intake intake = {verification.specimens.count, prepare, finish, &verification};
    ProgressSink sink = progress_sink(&verification.progress);
    bool done = queue_work_off(&runner, &intake,
                               verification.progress.terminal.interactive ? &sink : NULL, error);
    call->interruption = runner.interruption;
    if (!done)
        return false;
    const size_t *tally = verification.tally;
    printf("\n%zu task%s: %zu held, %zu failed, %zu skipped, %zu could not be judged\n",
           tasks.count, text_plural(tasks.count), tally[OUTCOME_HELD], tally[OUTCOME_FAILED],
           tally[OUTCOME_SKIPPED], tally[OUTCOME_ERROR]);
    bool open = tally[OUTCOME_ERROR] ||
                (tally[OUTCOME_SKIPPED] && !call_value(call, &option_allow_skipped));
    *status = tally[OUTCOME_FAILED] ? STATUS_FAILURE : open ? STATUS_INCOMPLETE : STATUS_DONE;
    return true;
}

const Command command_verify = {
    .name = "verify",
    .operands = "[TASK...]",
    .most = SIZE_MAX,
    .summary = "check that tasks grade their own solutions and mistakes rightly",
    .description =
        "Checks that each task's reference passes, and that its starter and each wrong variant\n"
        "fail as they declare. Without a TASK, checks all of the course's.",
    .examples = "pargrade verify\n"
                "pargrade verify max-pooling derivative\n"
                "pargrade -C ~/course verify --allow-skipped",
    .options = (const Option *const[]){&option_allow_skipped, &option_emulate, &option_jobs,
                                       &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
