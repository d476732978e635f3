// Counted runs of a hand-in, and what they are held against.
#include "assess/needs.h"

#include <string.h>

static Count no_count(Arena *arena, const char *what, const char *message) {
    return (Count){.problem = arena_format(arena, "%s%s%.*s", what, message[0] ? ": " : "",
                                           (int)strcspn(message, "\n"), message)};
}

typedef struct {
    const Spliced *tree;
    Scope scope;
    const RunPlan *plan;
    bool alone; // on one rank and one thread, where the test's expectations need not hold
} Counting;

static bool need_counted_run(Count *out, Digest *key, Request *request, const Counting *counting) {
    SCOPED(job_output_dispose) JobOutput build = {0};
    SCOPED(job_output_dispose) JobOutput run = {0};
    Arena *arena = request->arena;
    Launch launch;
    bool ready = need_launch(&launch, request, counting->plan);
    if (!need_build(&build, request, counting->plan->tools, counting->tree, counting->scope) ||
        !ready)
        return false;
    if (!build_succeeded(&build)) {
        *out = no_count(arena, "it does not build for counting", "");
        return true;
    }
    Executable program = executable_of(arena, request->plan, counting->tree, &build);
    launch.order.program = &program;
    if (counting->alone)
        launch.order.ranks = launch.order.threads = 1;
    Job job = run_job(&launch.order);
    Ruling ruling;
    if (!need_job(&run, request, &job, counting->scope))
        return false;
    if (counting->alone)
        ruling = judge_ending(arena, &(ObservedRun){.task = request->plan->task,
                                                    .run = counting->plan->run,
                                                    .observation = &run.evidence,
                                                    .emulated = counting->plan->emulated});
    else if (!need_ruling(&ruling, request, &launch, &run.evidence, NULL, counting->scope))
        return false;
    if (key && counting->scope == SCOPE_COURSE)
        *key = run.key;
    // An internal error's message is for staff alone.
    *out = ruling.share > 0 ? count_read(arena, &run.evidence)
                            : no_count(arena,
                                       arena_format(arena, "the counted run ended as \"%s\"",
                                                    verdict_words(ruling.verdict)),
                                       ruling.verdict == VERDICT_SKIPPED ? ruling.message : "");
    return true;
}

// A fault of ours is one more reason for having no count.
static bool need_counting(Count *out, Digest *key, const Request *request, Counting counting) {
    Request own = {request->plan, request->scheduler, request->arena, NULL};
    if (need_counted_run(out, key, &own, &counting))
        return true;
    *out = no_count(own.arena, "the count could not be started; see `pargrade doctor`", "");
    return own.fault != NULL;
}

bool need_count(Count *out, Digest *key, Request *request, const RunPlan *plan, const Spliced *tree,
                Scope scope) {
    return need_counting(out, key, request, (Counting){tree, scope, plan->counted, false});
}

bool need_serial_work(double *out, Request *request, const RunPlan *plan, const Spliced *tree,
                      Scope scope) {
    bool is_weak = plan->unit && run_has_counted_marks(plan->run);
    Count count;
    if (!need_counting(&count, NULL, request,
                       (Counting){tree, scope, is_weak ? plan->unit : plan->counted, true}))
        return false;
    *out = count.work;
    return true;
}

bool has_yardstick(const Plan *plan, const RunPlan *run) {
    return plan->reference || run->run->recorded_count;
}

// Those of a kit are all there at once.
static Yardsticks *yardsticks_of(const Request *request, const RunPlan *run) {
    Plan *plan = request->plan;
    Yardsticks *known = &plan->yardsticks[run - plan->runs];
    if (run->run->recorded_count && !known->has_count) {
        SCOPED(json_dispose) json_t *json = json_loads(run->run->recorded_count, 0, NULL);
        *known = (Yardsticks){yardstick_from_json(&plan->runner->arena, json), true, true};
    }
    return known;
}

static bool need_plain_reference_run(JobOutput *out, Request *request, const RunPlan *plan) {
    Executable reference;
    Launch launch;
    return need_reference(&reference, request, plan->tools) &&
           need_launch(&launch, request, plan) &&
           need_reference_run(out, request, &launch, &reference);
}

bool need_reference_signs(const Signs **out, Request *request, const RunPlan *plan) {
    Yardsticks *known = yardsticks_of(request, plan);
    Request own = {request->plan, request->scheduler, request->arena, NULL};
    SCOPED(job_output_dispose) JobOutput run = {0};
    *out = &known->figures.signs;
    if (known->has_signs)
        return true;
    if (!need_plain_reference_run(&run, &own, plan) && !own.fault)
        return false;
    known->figures.signs =
        signs_read(&request->plan->runner->arena, request->plan->task, plan->run, &run.evidence);
    // A reference that fails shows nothing that could be asked of others.
    if (own.fault || !json_get_bool(run.evidence.facts, "clean"))
        known->figures.signs.idle = plan->run->require;
    return known->has_signs = true;
}

// A program that cannot run alone, such as a master with workers, is taken as it is.
double serial_work_of(const Run *run, const Count *count, double alone) {
    if (run_scales_weakly(run))
        return alone > 0 ? alone : count->work / run_shares(run);
    return 2 * alone >= count->chain && alone > 0 ? alone : count->work;
}

bool need_reference_count(const Yardstick **out, Request *request, const RunPlan *plan) {
    Yardsticks *known = yardsticks_of(request, plan);
    const Spliced *reference = request->plan->reference;
    bool is_marked = run_has_counted_marks(plan->run);
    Count count = {.problem = "the task's reference cannot be used"};
    double alone = 0;
    *out = &known->figures;
    if (known->has_count)
        return true;
    if (reference->status == SPLICE_READY) {
        bool ready = need_count(&count, NULL, request, plan, reference, SCOPE_COURSE);
        if ((is_marked && !need_serial_work(&alone, request, plan, reference, SCOPE_COURSE)) ||
            !ready)
            return false;
    }
    known->figures.count = count_copy(&request->plan->runner->arena, &count);
    known->figures.serial_work = is_marked ? serial_work_of(plan->run, &count, alone) : 0;
    return known->has_count = true;
}
