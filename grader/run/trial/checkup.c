#include "trial/checkup.h"

#include "assess/requests.h"

typedef struct {
    Checkup *checkup;
    const RunPlan *run;
} LaunchCheck;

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

// A fault is what the checkup is there to find, and so no failure of its own.
static bool need_checkup(Request *request, size_t only, void *context) {
    (void)only;
    const LaunchCheck *check = context;
    Request own = *request;
    bool done = need_empty_run(&own, check->run);
    if (!own.fault)
        return done;
    check->checkup->broken = true;
    check->checkup->obstacle = arena_strdup(&own.plan->runner->arena, own.fault);
    return true;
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
            return requests_run(plan, 1, need_checkup, &(LaunchCheck){out, &plan->runs[i]}, error);
    return true;
}
