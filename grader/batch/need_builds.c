#include "batch/needs.h"

#include "execute/build_shortcuts.h"

bool errand_fail(Errand *errand, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    const char *fault = buf_finish(&text, errand->arena);
    errand->fault = errand->fault ? errand->fault : fault;
    return false;
}

bool need_job(Finding *out, Errand *errand, const Job *job, Scope scope) {
    return scheduler_obtain(out, errand->arena, errand->scheduler, job, scope) &&
           (!evidence_fault(&out->evidence) ||
            errand_fail(errand, "%s", evidence_fault(&out->evidence)));
}

bool build_succeeded(const Finding *build) {
    return json_get_bool(build->evidence.facts, "built") && build->folder;
}

static Product product_of(Arena *arena, const Job *job, const Finding *finding, const char *what) {
    Product product = {.key = job->key, .artifact.digest = finding->digest};
    const Evidence *evidence = &finding->evidence;
    if (evidence_fault(evidence))
        product.fault = arena_strdup(arena, evidence_fault(evidence));
    else if (finding->folder)
        product.artifact.folder = arena_strdup(arena, finding->folder);
    else
        product.fault =
            arena_format(arena, "%s does not build here, so no hand-in can be judged\n%s", what,
                         judge_first_error(arena, evidence));
    return product;
}

bool need_product(Artifact *out, Errand *errand, const Job *job, Scope scope, const char *name,
                  const char *what) {
    Plan *plan = errand->plan;
    const Product *product = NULL;
    scheduler_add_to_trail(errand->scheduler, job);
    VEC_EACH (known, &plan->products)
        product = digest_equal(&known->key, &job->key) ? known : product;
    if (!product) {
        Arena *lasting = &plan->workshop->arena;
        SCOPED(finding_dispose) Finding finding = {0};
        if (!scheduler_obtain(&finding, errand->arena, errand->scheduler, job, scope))
            return false;
        Product made = product_of(lasting, job, &finding, what);
        *VEC_ADD(lasting, &plan->products) = made;
        product = &plan->products.items[plan->products.count - 1];
    }
    *out = product->artifact;
    out->name = name;
    return !product->fault || errand_fail(errand, "%s", product->fault);
}

bool need_parts(Artifacts *out, Errand *errand, const Kit *kit, bool for_build) {
    bool ready = true;
    VEC_EACH (order, &kit->parts) {
        if (order->part->for_build != for_build)
            continue;
        Job job = part_job(order);
        Artifact *part = VEC_ADD(errand->arena, out);
        ready =
            need_product(part, errand, &job, SCOPE_MACHINE, order->part->name, order->part->name) &&
            ready;
    }
    return ready;
}

// For what is not a hand-in: without the task's flags and limits.
static bool need_plain_order(BuildOrder *out, Errand *errand, const Kit *kit, const Spliced *tree) {
    *out = (BuildOrder){.toolchain = kit->toolchain, .tree = tree, .limits = tool_limits()};
    if (kit->toolchain->problem)
        return errand_fail(errand, "%s", kit->toolchain->problem);
    return need_parts(&out->loans, errand, kit, true);
}

bool need_task_order(BuildOrder *out, Errand *errand, const Kit *kit, const Spliced *tree) {
    const Plan *plan = errand->plan;
    if (!need_plain_order(out, errand, kit, tree))
        return false;
    out->flags = plan->task->flags;
    out->limits = plan->task->build_limits;
    if (plan->library) {
        BuildOrder library = *out;
        library.tree = plan->library;
        library.as_library = true;
        Job job = build_job(&library);
        if (!need_product(VEC_ADD(errand->arena, &out->loans), errand, &job, SCOPE_COURSE,
                          "library", "the task's library"))
            return false;
    }
    out->link_flags = plan->task->link_flags;
    out->recipe = plan->task->build;
    out->looked_for = plan->looked_for;
    return true;
}

// Short cuts that cannot be had are nobody's fault: the build is done without them.
static bool need_shortcuts(BuildOrder *order, const Errand *errand, const Kit *kit) {
    Errand own = {errand->plan, errand->scheduler, errand->arena, NULL};
    BuildOrder bare;
    if (!need_plain_order(&bare, &own, kit, &errand->plan->no_answer))
        return own.fault != NULL;
    bare.flags = order->flags;
    Job job = build_shortcuts_job(&bare);
    return need_product(&order->shortcuts, &own, &job, SCOPE_MACHINE, "shortcuts", "a short cut") ||
           own.fault;
}

bool need_build(Finding *out, Errand *errand, const Kit *kit, const Spliced *tree, Scope scope) {
    BuildOrder order;
    if (!need_task_order(&order, errand, kit, tree))
        return false;
    Job job = build_job(&order);
    if (build_has_shortcuts(&order) && !scheduler_remembers(errand->scheduler, &job, scope) &&
        !need_shortcuts(&order, errand, kit))
        return false;
    return need_job(out, errand, &job, scope);
}

Executable executable_of(Arena *arena, const Plan *plan, const Spliced *tree,
                         const Finding *build) {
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

const char *advice_on(Arena *arena, const Kit *kit, const Evidence *build) {
    VEC_EACH (advice, &kit->toolchain->advice)
        VEC_EACH (sign, &advice->signs)
            if (bytes_contain(evidence_get(build, "log"), *sign))
                return arena_format(arena, "\n%s", advice->text);
    return "";
}

// Its compiler's log may quote the solution, so only a line about the scaffold is passed on.
bool need_reference(Executable *out, Errand *errand, const Kit *kit) {
    const Plan *plan = errand->plan;
    const Spliced *tree = plan->reference;
    SCOPED(finding_dispose) Finding build = {0};
    if (tree->status != SPLICE_READY)
        return errand_fail(errand, "the task's reference cannot be used; run `pargrade verify`");
    if (!need_build(&build, errand, kit, tree, SCOPE_COURSE))
        return false;
    if (build_succeeded(&build)) {
        *out = executable_of(errand->arena, plan, tree, &build);
        return true;
    }
    const char *line = judge_error_in(errand->arena, &build.evidence, &tree->scaffold_names);
    return errand_fail(
        errand, "the task's own reference does not build here; run `pargrade verify`%s%s%s",
        line ? "\n" : "", line ? line : "", advice_on(errand->arena, kit, &build.evidence));
}

bool need_empty_program(Executable *out, Errand *errand, const Kit *kit) {
    BuildOrder order;
    *out = (Executable){.main = kit->empty_program.units.items[0]};
    if (!need_plain_order(&order, errand, kit, &kit->empty_program))
        return false;
    Job job = build_job(&order);
    return need_product(
        &out->artifact, errand, &job, SCOPE_MACHINE, "program",
        arena_format(errand->arena, "the empty_program of the toolchain %s", kit->toolchain->name));
}

bool need_helper(Helper *out, Errand *errand, const HelperPlan *helper) {
    BuildOrder order;
    *out = helper->helper;
    if (!helper->kit)
        return true;
    if (!need_plain_order(&order, errand, helper->kit, &helper->tree))
        return false;
    Job job = build_job(&order);
    return need_product(&out->artifact, errand, &job, SCOPE_COURSE, "program", helper->helper.name);
}
