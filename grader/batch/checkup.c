#include "batch/checkup.h"

#include "batch/needs.h"
#include "batch/queue.h"

static bool need_empty_run(Errand *errand, const RunPlan *run) {
    Launch launch;
    SCOPED(finding_dispose) Finding finding = {0};
    if (!need_launch(&launch, errand, run))
        return false;
    RunOrder order = run_order_for_empty_program(&launch.order);
    Job job = run_job(&order);
    return need_job(&finding, errand, &job, SCOPE_CALL) &&
           (json_get_bool(finding.evidence.facts, "clean") ||
            errand_fail(errand, "an empty program does not run within the task's limits"));
}

static bool try_launch(Checkup *out, Plan *plan, const RunPlan *run, Error *error) {
    SCOPED(scheduler_dispose) Scheduler scheduler;
    scheduler_init(&scheduler, plan->workshop);
    scheduler.admits_alone = true;
    for (;;) {
        SCOPED(arena_dispose) Arena arena = {0};
        Errand errand = {plan, &scheduler, &arena, NULL};
        if (need_empty_run(&errand, run))
            return true;
        if (errand.fault) {
            out->broken = true;
            out->obstacle = arena_strdup(&plan->workshop->arena, errand.fault);
            return true;
        }
        scheduler_wait(&scheduler, 1);
        if (scheduler.broken)
            return fail(error, "%s", error_text(&scheduler.error));
        if (plan->workshop->interruption)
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
