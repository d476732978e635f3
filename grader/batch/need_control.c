#include "batch/needs.h"

static bool may_be_the_tasks_doing(Verdict verdict) {
    // An expected table is the instructor's last word, which not even the reference overrules.
    return verdict_is_final(verdict) && verdict != VERDICT_PASSED &&
           verdict != VERDICT_WRONG_ANSWER;
}

bool need_control(Errand *errand, const Launch *launch, const Ruling *ruling) {
    const Plan *plan = errand->plan;
    if (!may_be_the_tasks_doing(ruling->verdict) || !plan->reference ||
        plan->reference->status != SPLICE_READY)
        return true;
    SCOPED(finding_dispose) Finding build = {0};
    SCOPED(finding_dispose) Finding run = {0};
    if (!need_build(&build, errand, launch->plan->kit, plan->reference, SCOPE_COURSE))
        return false;
    if (!build_succeeded(&build))
        return true;
    Executable reference = executable_of(errand->arena, plan, plan->reference, &build);
    if (!need_reference_run(&run, errand, launch, &reference))
        return false;
    Run unchecked = *launch->plan->run;
    unchecked.expectations.count = 0;
    Verdict verdict = judge_run(errand->arena, &(Hearing){.task = plan->task,
                                                          .run = &unchecked,
                                                          .observation = &run.evidence,
                                                          .build_facts = build.evidence.facts,
                                                          .emulated = launch->plan->emulated})
                          .verdict;
    return !may_be_the_tasks_doing(verdict) ||
           errand_fail(errand, REFERENCE_FAILS, verdict_words(verdict));
}
