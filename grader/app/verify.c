// Checks that tasks grade their own solutions and mistakes as they declare.
#include "app/author.h"

#include "app/action.h"
#include "assess/assess_all.h"
#include "course/kit.h"
#include "judge/variant.h"
#include "kit/secrets.h"
#include "reports/terminal.h"

#include <stdint.h>

// The reference, the starter or a wrong variant.
typedef struct {
    Plan *plan;
    Variant variant;
    const char *name;
    bool done;
    Result result;
} OwnHandIn;

typedef struct {
    Action *action;
    const VerifyOptions *options;
    Verification *out;
    VEC(OwnHandIn) hand_ins;
    size_t shown, widest_name;
} Verifying;

static bool is_reference(const OwnHandIn *hand_in) {
    return hand_in->variant.path == hand_in->plan->task->reference;
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    const OwnHandIn *hand_in = &((Verifying *)context)->hand_ins.items[assessment->tag];
    assessment->plan = hand_in->plan;
    assessment->scope = SCOPE_CALL;
    assessment->is_reference = is_reference(hand_in);
    return plan_splice_own(&assessment->tree, &assessment->arena, hand_in->plan,
                           hand_in->variant.path, error);
}

static void show(Verifying *verifying, const OwnHandIn *hand_in) {
    static const VerifiedState states[] = {[OUTCOME_HELD] = VERIFIED_HELD,
                                           [OUTCOME_FAILED] = VERIFIED_FAILED,
                                           [OUTCOME_SKIPPED] = VERIFIED_SKIPPED,
                                           [OUTCOME_ERROR] = VERIFIED_ERROR};
    VariantCheck check =
        judge_variant(verifying->action->arena, &hand_in->variant, &hand_in->result);
    VerifiedState state = states[check.outcome];
    bool is_first = !verifying->out->tally[state]++;
    Verified verified = {hand_in->name,
                         verifying->widest_name,
                         state,
                         check.text,
                         &hand_in->result,
                         state == VERIFIED_FAILED ||
                             (state != VERIFIED_HELD && is_reference(hand_in)) ||
                             (state == VERIFIED_ERROR && is_first)};
    verifying->options->show(&verified, verifying->options->context);
}

// They are shown in the order of the list, whatever the order in which they finish.
static bool finish(const Assessment *assessment, void *context, Error *error) {
    (void)error;
    Verifying *verifying = context;
    OwnHandIn *hand_ins = verifying->hand_ins.items;
    hand_ins[assessment->tag].result = result_copy(verifying->action->arena, &assessment->result);
    hand_ins[assessment->tag].done = true;
    while (verifying->shown < verifying->hand_ins.count && hand_ins[verifying->shown].done)
        show(verifying, &hand_ins[verifying->shown++]);
    return true;
}

static void add_hand_in(Verifying *verifying, Plan *plan, const Variant *variant) {
    Arena *arena = verifying->action->arena;
    const char *name = arena_format(arena, "%s: %s", plan->task->name, variant->name);
    *VEC_ADD(arena, &verifying->hand_ins) =
        (OwnHandIn){.plan = plan, .variant = *variant, .name = name};
    if (terminal_width_of(name) > verifying->widest_name)
        verifying->widest_name = terminal_width_of(name);
}

static bool add_task(Verifying *verifying, const Task *task, Error *error) {
    Plan *plan;
    if (!plan_make(&plan, &verifying->action->runner, task, error))
        return false;
    add_hand_in(verifying, plan, &(Variant){"reference", task->reference, "passed", NULL});
    if (task->starter)
        add_hand_in(verifying, plan, task->starter);
    VEC_EACH (variant, &task->wrong)
        add_hand_in(verifying, plan, variant);
    return true;
}

typedef VEC(const Task *) Tasks;

static bool load_tasks(Tasks *out, const Action *action, const Strings *named, Error *error) {
    const Course *course = action->course;
    const Strings *names = named->count ? named : &course->task_names;
    if (kit_around(action->arena, course))
        return fail_input(error,
                          "a kit has no reference to verify; `pargrade test` tests your work");
    if (!names->count)
        return fail_input(error, NO_TASK_YET ", or write %s/scaffolds/TASK/task.yaml",
                          course->root);
    VEC_EACH (name, names) {
        const Task **task = VEC_ADD(action->arena, out);
        if (!task_load(task, action->arena, course, *name, error) ||
            !secrets_check_sandbox(*task, error))
            return false;
        action_close_secrets(action, *task);
        if (!(*task)->reference)
            return fail_input(error,
                              "%s has no reference to verify; put a solution in reference/%s/%s",
                              *name, *name, (*task)->submit.items[0].name);
    }
    return true;
}

bool app_verify(Verification *out, Caller *caller, const VerifyOptions *options, Error *error) {
    ACTION(action, caller);
    SCOPED(activity_end) Activity activity = activity_begin(action.notices, "verifying");
    Verifying verifying = {.action = &action, .options = options, .out = out};
    Tasks tasks = {0};
    if (!action_open_course(&action, COURSE_OR_BUNDLED, error) ||
        !load_tasks(&tasks, &action, &options->tasks, error) ||
        !action_open_trial_runner(&action, &options->run, error))
        return false;
    *out = (Verification){.tasks = tasks.count};
    VEC_EACH (task, &tasks)
        if (!add_task(&verifying, *task, error))
            return false;
    if (!assess_all(&action.runner,
                    &(AssessmentSource){verifying.hand_ins.count, prepare, finish, &verifying},
                    &activity.sink, error))
        return false;
    bool incomplete =
        out->tally[VERIFIED_ERROR] || (out->tally[VERIFIED_SKIPPED] && !options->allow_skipped);
    out->ending = out->tally[VERIFIED_FAILED] ? ENDED_IN_FAILURE
                  : incomplete                ? ENDED_INCOMPLETE
                                              : ENDED_WELL;
    return true;
}
