#include "assess/needs.h"

#include "execute/timing.h"
#include "judge/gpu_profile.h"

#include <math.h>

// What the test asks of the output, without its rules about calls, and for one rank only.
static RunPlan serial_plan(Arena *arena, const RunPlan *parallel) {
    const Run *test = parallel->run;
    Run *run = arena_alloc(arena, sizeof *run);
    *run = (Run){.test = test->test,
                 .label = test->label,
                 .ranks = 1,
                 .threads = 1,
                 .exit = test->exit,
                 .limits = test->limits};
    RunPlan plan = *parallel;
    plan.run = run;
    plan.checkers = arena_alloc(arena, test->expectations.count * sizeof *plan.checkers);
    for (size_t i = 0; i < test->expectations.count; i++) {
        if (test->expectations.items[i].rank > 0)
            continue;
        plan.checkers[run->expectations.count] = parallel->checkers[i];
        *VEC_ADD(arena, &run->expectations) = test->expectations.items[i];
    }
    return plan;
}

static bool need_serial_order(RunOrder *out, Request *request, const RunOrder *parallel,
                              const HelperPlan *serial) {
    Executable *program = arena_alloc(request->arena, sizeof *program);
    Executable *empty = arena_alloc(request->arena, sizeof *empty);
    *out = (RunOrder){.toolchain = serial->tools->toolchain,
                      .inside_programs = parallel->inside_programs,
                      .program = program,
                      .empty_program = empty,
                      .input = parallel->input,
                      .ranks = 1,
                      .threads = 1,
                      .limits = parallel->limits,
                      .may_fail = parallel->may_fail,
                      .wanted_files = parallel->wanted_files};
    out->limits.timeout =
        fmax(tool_limits().timeout, out->limits.timeout * parallel->ranks * parallel->threads);
    Helper built;
    if (!need_helper(&built, request, serial))
        return false;
    program->artifact = built.artifact;
    program->scaffold_names = serial->tree.units;
    return need_parts(&out->parts, request, serial->tools, false) &&
           need_empty_program(empty, request, serial->tools);
}

// Timed once for the whole class, so that everybody is held against the same figure.
static bool need_serial_time(TimingOrder *out, Request *request, const Launch *parallel) {
    const HelperPlan *serial = parallel->plan->serial;
    RunOrder order;
    if (!need_serial_order(&order, request, &parallel->order, serial))
        return false;
    Job job = timing_serial_job(&order);
    RunPlan plan = serial_plan(request->arena, parallel->plan);
    Launch launch = *parallel;
    launch.plan = &plan;
    SCOPED(job_output_dispose) JobOutput timed = {0};
    Ruling ruling;
    if (!need_job(&timed, request, &job, SCOPE_COURSE) ||
        !need_ruling(&ruling, request, &launch, &timed.evidence, NULL, SCOPE_COURSE))
        return false;
    out->serial_key = job.key;
    out->serial_seconds =
        json_get_number(json_object_get(timed.evidence.facts, "timing"), "seconds");
    // Its message may quote a secret source or a hidden answer.
    return ruling.verdict == VERDICT_PASSED ||
           request_fail(request,
                        "the task's serial program %s fails this run (%s); it must give the "
                        "expected output from the test's arguments and input",
                        serial->helper.name, verdict_words(ruling.verdict));
}

bool need_speed(Ruling *out, JobOutput *timed, Request *request, const Launch *launch,
                const json_t *build_facts, Scope scope) {
    const RunPlan *plan = launch->plan;
    const Speed *speed = plan->run->speed;
    Executable reference;
    TimingOrder order = {.timed = launch->order,
                         .yardstick = launch->order,
                         .yardstick_is_ours = speed_needs_reference(speed->by),
                         .batch_done = speed->done};
    if ((plan->serial && !need_serial_time(&order, request, launch)) ||
        (order.yardstick_is_ours && !need_reference(&reference, request, plan->tools)))
        return false;
    if (plan->unit) {
        Launch unit;
        if (!need_launch(&unit, request, plan->unit))
            return false;
        order.yardstick = unit.order;
    }
    order.yardstick.program = order.yardstick_is_ours ? &reference : launch->order.program;
    if (!order.yardstick_is_ours)
        order.yardstick.ranks = order.yardstick.threads = 1;
    Job job = timing_job(&order);
    if (!need_job(timed, request, &job, scope) ||
        !need_ruling(out, request, launch, &timed->evidence, build_facts, scope))
        return false;
    *out = judge_timed_run(request->arena, plan->run, &timed->evidence, out);
    out->gpu_profile =
        judge_gpu_profile(request->arena, json_object_get(timed->evidence.facts, "ranks"),
                          json_object_get(timed->evidence.facts, "yardstick_ranks"));
    return true;
}
