// The optimiser may load a variable that the source does not read. So a read of memory that MPI is
// using counts as an error only if a literal build, which adds no loads, makes it too.
#include "assess/needs.h"

// The ruling has no message if the program cannot be built in this way.
static bool need_literal_run(Ruling *out, Request *request, Launch launch, const Spliced *tree,
                             Scope scope) {
    SCOPED(job_output_dispose) JobOutput build = {0};
    SCOPED(job_output_dispose) JobOutput run = {0};
    const Tools *tools = launch.plan->tools;
    BuildOrder order;
    Strings flags = {0};
    if (!need_task_order(&order, request, tools, tree))
        return false;
    strings_add_all(request->arena, &flags, &order.flags);
    strings_add_all(request->arena, &flags, &tools->toolchain->literal_flags);
    order.flags = flags;
    Job job = build_job(&order);
    if (!need_job(&build, request, &job, scope))
        return false;
    if (!build_succeeded(&build))
        return true;
    Executable program = executable_of(request->arena, request->plan, tree, &build);
    launch.order.program = &program;
    launch.order.is_literal = true;
    job = run_job(&launch.order);
    return need_job(&run, request, &job, scope) &&
           need_ruling(out, request, &launch, &run.evidence, build.evidence.facts, scope);
}

// Where both builds give the right output, the literal one's warnings are the true ones.
static bool settles(const Ruling *literal, const Ruling *ruling) {
    if (literal->misuse)
        return literal->verdict == VERDICT_RUNTIME_ERROR;
    return literal->message && ruling->verdict == VERDICT_PASSED &&
           (literal->verdict == VERDICT_PASSED || literal->verdict == VERDICT_RULE_VIOLATION);
}

bool need_proof(Ruling *ruling, Request *request, const Launch *launch, const Spliced *tree,
                Scope scope) {
    Ruling literal = {0};
    if (!ruling->unproven || !launch->plan->tools->toolchain->literal_flags.count)
        return true;
    if (!need_literal_run(&literal, request, *launch, tree, scope))
        return false;
    if (!settles(&literal, ruling))
        return true;
    ruling->verdict = literal.verdict;
    ruling->message = literal.message;
    ruling->share = literal.share < ruling->share ? literal.share : ruling->share;
    ruling->warnings = literal.warnings;
    return true;
}
