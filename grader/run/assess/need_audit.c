// A card hides many faults, so a run on one is repeated under checks: on the emulator, or where
// that cannot run the program, under compute-sanitizer. Only findings and warnings count from an
// audit, since its floats may differ from the card's.
#include "assess/needs.h"

#include "judge/doubts.h"

#include <string.h>

// A ruling that is not final says that the audit could not be made.
static bool need_audit_of(Ruling *out, Request *request, const RunPlan *plan, const Spliced *tree,
                          Scope scope) {
    SCOPED(job_output_dispose) JobOutput build = {0};
    SCOPED(job_output_dispose) JobOutput run = {0};
    Arena *arena = request->arena;
    Launch launch;
    if (!need_build(&build, request, plan->tools, tree, scope))
        return false;
    if (!build_succeeded(&build)) {
        *out = judge_failed_build(arena, &build.evidence, "", plan->emulated);
        if (out->verdict != VERDICT_SKIPPED)
            *out = ruling_of(arena, VERDICT_SKIPPED, "it does not build for CUDA on the CPU");
        return true;
    }
    if (!need_launch(&launch, request, plan))
        return false;
    Executable program = executable_of(arena, request->plan, tree, &build);
    launch.order.program = &program;
    Job job = run_job(&launch.order);
    return need_job(&run, request, &job, scope) &&
           need_ruling(out, request, &launch, &run.evidence, build.evidence.facts, scope);
}

static bool was_made(const Ruling *audit) {
    return audit->found || audit->verdict == VERDICT_PASSED ||
           audit->verdict == VERDICT_WRONG_ANSWER || audit->verdict == VERDICT_RULE_VIOLATION;
}

// What stops an audit costs nobody the card's verdict.
static bool need_audit(Ruling *out, const Request *request, const RunPlan *plan,
                       const Spliced *tree, Scope scope) {
    Request own = {request->plan, request->scheduler, request->arena, NULL};
    if (!need_audit_of(out, &own, plan, tree, scope) && own.fault)
        *out = ruling_of(own.arena, VERDICT_INTERNAL_ERROR, "the checks could not be started");
    return out->message != NULL;
}

// A finding that the reference has too lies in the scaffold, or is the checks' mistake.
static bool need_audit_control(Request *request, const RunPlan *plan) {
    const Spliced *reference = request->plan->reference;
    Ruling control = {0};
    if (!reference)
        return true;
    return need_audit(&control, request, plan, reference, SCOPE_COURSE) &&
           (!control.found || request_fail(request, REFERENCE_FAILS "\nthe reference: %.*s",
                                           verdict_words(control.verdict),
                                           (int)strcspn(control.message, "\n"), control.message));
}

bool need_audits(Ruling *ruling, Request *request, const RunPlan *plan, const Spliced *tree,
                 Scope scope, bool is_reference) {
    const char *obstacle = NULL;
    bool any_made = false;
    if (ruling->verdict != VERDICT_PASSED && ruling->verdict != VERDICT_WRONG_ANSWER)
        return true;
    VEC_EACH (each, &plan->audits) {
        Ruling audit = {0};
        if (!need_audit(&audit, request, each, tree, scope))
            return false;
        audit.found |= audit.verdict == VERDICT_RULE_VIOLATION && plan->run->warnings_fail;
        if (audit.found && !is_reference && !need_audit_control(request, each))
            return false;
        if (!was_made(&audit)) {
            obstacle = obstacle ? obstacle : audit.message;
            continue;
        }
        any_made = true;
        *ruling = judge_audited(request->arena, ruling, &audit);
        if (audit.found || each->emulated)
            break;
    }
    if (obstacle && !any_made && !run_is_timed(plan->run) && !plan->run->sanitize.count)
        *VEC_ADD(request->arena, &ruling->warnings) = arena_format(
            request->arena, "this run was not checked for races and stray accesses: %.*s",
            (int)strcspn(obstacle, "\n"), obstacle);
    return true;
}
