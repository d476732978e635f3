#include "assess/needs.h"

#include "execute/build_shortcuts.h"

bool request_fail(Request *request, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    const char *fault = buf_finish(&text, request->arena);
    request->fault = request->fault ? request->fault : fault;
    return false;
}

bool need_job(JobOutput *out, Request *request, const Job *job, Scope scope) {
    return scheduler_obtain(out, request->arena, request->scheduler, job, scope) &&
           (!evidence_fault(&out->evidence) ||
            request_fail(request, "%s", evidence_fault(&out->evidence)));
}

bool build_succeeded(const JobOutput *build) {
    return json_get_bool(build->evidence.facts, "built") && build->folder;
}

static Product product_of(Arena *arena, const Job *job, const JobOutput *output, const char *what) {
    Product product = {.key = job->key, .artifact.digest = output->digest};
    const Evidence *evidence = &output->evidence;
    if (evidence_fault(evidence))
        product.fault = arena_strdup(arena, evidence_fault(evidence));
    else if (output->folder)
        product.artifact.folder = arena_strdup(arena, output->folder);
    else
        product.fault =
            arena_format(arena, "%s does not build here, so no hand-in can be judged\n%s", what,
                         judge_first_error(arena, evidence));
    return product;
}

bool need_product(Artifact *out, Request *request, const Job *job, Scope scope, const char *name,
                  const char *what) {
    Plan *plan = request->plan;
    const Product *product = NULL;
    scheduler_add_to_trail(request->scheduler, job);
    VEC_EACH (known, &plan->products)
        product = digest_equal(&known->key, &job->key) ? known : product;
    if (!product) {
        Arena *lasting = &plan->runner->arena;
        SCOPED(job_output_dispose) JobOutput output = {0};
        if (!scheduler_obtain(&output, request->arena, request->scheduler, job, scope))
            return false;
        Product made = product_of(lasting, job, &output, what);
        *VEC_ADD(lasting, &plan->products) = made;
        product = &plan->products.items[plan->products.count - 1];
    }
    *out = product->artifact;
    out->name = name;
    return !product->fault || request_fail(request, "%s", product->fault);
}

bool need_parts(Artifacts *out, Request *request, const Tools *tools, bool for_build) {
    bool ready = true;
    VEC_EACH (order, &tools->parts) {
        if (order->part->for_build != for_build)
            continue;
        Job job = part_job(order);
        Artifact *part = VEC_ADD(request->arena, out);
        ready = need_product(part, request, &job, SCOPE_MACHINE, order->part->name,
                             order->part->name) &&
                ready;
    }
    return ready;
}

// For what is not a hand-in: without the task's flags and limits.
static bool need_plain_order(BuildOrder *out, Request *request, const Tools *tools,
                             const Spliced *tree) {
    *out = (BuildOrder){.toolchain = tools->toolchain, .tree = tree, .limits = tool_limits()};
    if (tools->toolchain->problem)
        return request_fail(request, "%s", tools->toolchain->problem);
    return need_parts(&out->loans, request, tools, true);
}

bool need_task_order(BuildOrder *out, Request *request, const Tools *tools, const Spliced *tree) {
    const Plan *plan = request->plan;
    if (!need_plain_order(out, request, tools, tree))
        return false;
    out->flags = plan->task->flags;
    out->limits = plan->task->build_limits;
    if (plan->library) {
        BuildOrder library = *out;
        library.tree = plan->library;
        library.as_library = true;
        Job job = build_job(&library);
        if (!need_product(VEC_ADD(request->arena, &out->loans), request, &job, SCOPE_COURSE,
                          "library", "the task's library"))
            return false;
    }
    out->link_flags = plan->task->link_flags;
    out->recipe = plan->task->build;
    out->looked_for = plan->looked_for;
    return true;
}

// Short cuts that cannot be had are nobody's fault: the build is done without them.
static bool need_shortcuts(BuildOrder *order, const Request *request, const Tools *tools) {
    Request own = {request->plan, request->scheduler, request->arena, NULL};
    BuildOrder bare;
    if (!need_plain_order(&bare, &own, tools, &request->plan->no_answer))
        return own.fault != NULL;
    bare.flags = order->flags;
    Job job = build_shortcuts_job(&bare);
    return need_product(&order->shortcuts, &own, &job, SCOPE_MACHINE, "shortcuts", "a short cut") ||
           own.fault;
}

bool need_build(JobOutput *out, Request *request, const Tools *tools, const Spliced *tree,
                Scope scope) {
    BuildOrder order;
    if (!need_task_order(&order, request, tools, tree))
        return false;
    Job job = build_job(&order);
    if (build_has_shortcuts(&order) && !scheduler_remembers(request->scheduler, &job, scope) &&
        !need_shortcuts(&order, request, tools))
        return false;
    return need_job(out, request, &job, scope);
}

Executable executable_of(Arena *arena, const Plan *plan, const Spliced *tree,
                         const JobOutput *build) {
    Executable program = {
        .artifact = {"program", arena_strdup(arena, build->folder), build->digest},
        .student_names = tree->student_names,
        .main = plan->task->main,
        .lines = tree->lines};
    strings_add_all(arena, &program.scaffold_names, &tree->scaffold_names);
    if (plan->library)
        strings_add_all(arena, &program.scaffold_names, &plan->library->units);
    return program;
}

const char *advice_on(Arena *arena, const Tools *tools, const Evidence *build) {
    VEC_EACH (advice, &tools->toolchain->advice)
        VEC_EACH (sign, &advice->signs)
            if (bytes_contain(evidence_get(build, "log"), *sign))
                return arena_format(arena, "\n%s", advice->text);
    return "";
}

// Its compiler's log may quote the solution, so only a line about the scaffold is passed on.
bool need_reference(Executable *out, Request *request, const Tools *tools) {
    const Plan *plan = request->plan;
    const Spliced *tree = plan->reference;
    SCOPED(job_output_dispose) JobOutput build = {0};
    if (!need_control_of_text(request) || !need_build(&build, request, tools, tree, SCOPE_COURSE))
        return false;
    if (build_succeeded(&build)) {
        *out = executable_of(request->arena, plan, tree, &build);
        return true;
    }
    const char *line = judge_error_in(request->arena, &build.evidence, &tree->scaffold_names);
    return request_fail(
        request, "the task's own reference does not build here; run `pargrade verify`%s%s%s",
        line ? "\n" : "", line ? line : "", advice_on(request->arena, tools, &build.evidence));
}

bool need_empty_program(Executable *out, Request *request, const Tools *tools) {
    BuildOrder order;
    *out = (Executable){.main = tools->empty_program.units.items[0]};
    if (!need_plain_order(&order, request, tools, &tools->empty_program))
        return false;
    Job job = build_job(&order);
    return need_product(&out->artifact, request, &job, SCOPE_MACHINE, "program",
                        arena_format(request->arena, "the empty_program of the toolchain %s",
                                     tools->toolchain->name));
}

bool need_helper(Helper *out, Request *request, const HelperPlan *helper) {
    BuildOrder order;
    *out = helper->helper;
    if (!helper->tools)
        return true;
    if (!need_plain_order(&order, request, helper->tools, &helper->tree))
        return false;
    Job job = build_job(&order);
    return need_product(&out->artifact, request, &job, SCOPE_COURSE, "program",
                        helper->helper.name);
}
