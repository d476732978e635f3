// A timed run on a card has a profile of its own. Other runs get one from a further launch, which
// can change no verdict.
#include "assess/needs.h"

#include "judge/gpu_profile.h"

// compute-sanitizer and CUPTI cannot share a program.
static bool can_be_profiled(const Run *run) {
    return run->gpus && !run->sanitize.count && !run->is_uncounted;
}

// One profile will do for the visible runs, and one for the hidden ones. The last tends to be the
// largest.
static bool is_chosen(const Task *task, const Run *run) {
    VEC_EACH (other, &task->runs)
        if (other->hidden == run->hidden &&
            (run_is_timed(other) || (other > run && can_be_profiled(other))))
            return false;
    return can_be_profiled(run);
}

static bool need_profiled_runs(GpuProfile *out, Request *request, Launch launch,
                               const Passed *passed) {
    SCOPED(job_output_dispose) JobOutput run = {0};
    SCOPED(job_output_dispose) JobOutput yardstick = {0};
    Executable reference;
    launch.order.times_gpus = true;
    Job job = run_job(&launch.order);
    if (!need_job(&run, request, &job, passed->scope) ||
        (request->plan->reference && !passed->is_reference &&
         !(need_reference(&reference, request, launch.plan->tools) &&
           need_reference_run(&yardstick, request, &launch, &reference))))
        return false;
    *out = judge_gpu_profile(request->arena, json_object_get(run.evidence.facts, "ranks"),
                             json_object_get(yardstick.evidence.facts, "ranks"));
    return true;
}

bool need_profile(GpuProfile *out, const Request *request, const Launch *launch,
                  const Passed *passed) {
    const RunPlan *plan = launch->plan;
    Request own = {request->plan, request->scheduler, request->arena, NULL};
    return !plan->real_gpus || !plan->tools->toolchain->times_gpus ||
           !is_chosen(request->plan->task, plan->run) ||
           need_profiled_runs(out, &own, *launch, passed) || own.fault;
}
