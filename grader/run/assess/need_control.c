#include "assess/needs.h"

static bool may_be_the_tasks_doing(Verdict verdict) {
    // An expected table is the instructor's last word, which not even the reference overrules.
    return verdict_is_final(verdict) && verdict != VERDICT_PASSED &&
           verdict != VERDICT_WRONG_ANSWER;
}

bool need_control(Request *request, const Launch *launch, const Ruling *ruling) {
    const Plan *plan = request->plan;
    if (!may_be_the_tasks_doing(ruling->verdict) || !plan->reference ||
        plan->reference->status != SPLICE_READY)
        return true;
    SCOPED(job_output_dispose) JobOutput build = {0};
    SCOPED(job_output_dispose) JobOutput run = {0};
    if (!need_build(&build, request, launch->plan->tools, plan->reference, SCOPE_COURSE))
        return false;
    if (!build_succeeded(&build))
        return true;
    Executable reference = executable_of(request->arena, plan, plan->reference, &build);
    if (!need_reference_run(&run, request, launch, &reference))
        return false;
    Run unchecked = *launch->plan->run;
    unchecked.expectations.count = 0;
    Verdict verdict = judge_run(request->arena, &(ObservedRun){.task = plan->task,
                                                               .run = &unchecked,
                                                               .observation = &run.evidence,
                                                               .build_facts = build.evidence.facts,
                                                               .emulated = launch->plan->emulated})
                          .verdict;
    return !may_be_the_tasks_doing(verdict) ||
           request_fail(request, REFERENCE_FAILS, verdict_words(verdict));
}
