#include "trial/checkup.h"

#include "assess/needs.h"
#include "assess/queue.h"

static bool need_empty_run(Request *request, const RunPlan *run) {
    Launch launch;
    SCOPED(job_output_dispose) JobOutput output = {0};
    if (!need_launch(&launch, request, run))
        return false;
    RunOrder order = run_order_for_empty_program(&launch.order);
    Job job = run_job(&order);
    return need_job(&output, request, &job, SCOPE_CALL) &&
           (json_get_bool(output.evidence.facts, "clean") ||
            request_fail(request, "an empty program does not run within the task's limits"));
}

static bool try_launch(Checkup *out, Plan *plan, const RunPlan *run, Error *error) {
    SCOPED(scheduler_dispose) Scheduler scheduler;
    scheduler_init(&scheduler, plan->runner, NULL);
    scheduler.admits_alone = true;
    for (;;) {
        SCOPED(arena_dispose) Arena arena = {0};
        Request request = {plan, &scheduler, &arena, NULL};
        if (need_empty_run(&request, run))
            return true;
        if (request.fault) {
            out->broken = true;
            out->obstacle = arena_strdup(&plan->runner->arena, request.fault);
            return true;
        }
        scheduler_wait(&scheduler, 1);
        if (scheduler.broken)
            return fail(error, "%s", error_text(&scheduler.error));
        if (plan->runner->interruption)
            return fail_interrupted(error);
    }
}

Checkup checkup_plan(const Plan *plan) {
    Checkup checkup = {0};
    for (size_t i = 0; i < plan->task->runs.count; i++) {
        const RunPlan *run = &plan->runs[i];
        const char *obstacle = run->skipped ? run->skipped : run->run->speed ? run->untimed : NULL;
        checkup.possible += !obstacle;
        checkup.obstacle = checkup.obstacle ? checkup.obstacle : obstacle;
        checkup.emulated = checkup.emulated || run->emulated;
    }
    return checkup;
}

bool checkup_task(Checkup *out, Plan *plan, Error *error) {
    *out = checkup_plan(plan);
    for (size_t i = 0; i < plan->task->runs.count; i++)
        if (!plan->runs[i].skipped)
            return try_launch(out, plan, &plan->runs[i], error);
    return true;
}
