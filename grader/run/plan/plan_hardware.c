#include "plan/plan_runs.h"

#include "base/units.h"

// What a run gets on top of the task's limits, for what is not the program's own doing.
enum { SANITIZER_MEMORY_FACTOR = 3, SLOW_MODE_TIME_FACTOR = 3 };
// For each rank and card: the driver's own memory on the host, and NCCL's.
#define DRIVER_MEMORY (256 * MIB)
#define NCCL_MEMORY (768 * MIB)

static bool has_features(const Tools *tools, const char *language, const Strings *features) {
    const Toolchain *toolchain = tools->toolchain;
    size_t implied = toolchain_has(toolchain, "mpi4") + toolchain_has(toolchain, "mpi5");
    VEC_EACH (feature, features)
        if (!toolchain_has(toolchain, *feature))
            return false;
    return string_equal(toolchain->name, language) &&
           toolchain->features.count == features->count + implied;
}

static bool load_plain(Tools *tools, Runner *runner, const Strings *features, Error *error) {
    const Toolchain *toolchain = tools->toolchain;
    bool is_observed = toolchain_has(toolchain, "gpu") && !toolchain_is_hosted(toolchain);
    if (!toolchain_has(toolchain, "shortcuts") || !(toolchain_has(toolchain, "mpi") || is_observed))
        return true;
    Strings others = {0};
    VEC_EACH (feature, features)
        if (!string_equal(*feature, "shortcuts"))
            strings_add(&runner->arena, &others, *feature);
    return toolchain_load(&tools->plain, &runner->machine, runner->course, toolchain->name, &others,
                          error);
}

bool plan_tools(const Tools **out, Plan *plan, const char *language, const Strings *features,
                Error *error) {
    Runner *runner = plan->runner;
    Arena *arena = &runner->arena;
    VEC_EACH (known, &plan->tool_sets) {
        *out = *known;
        if (has_features(*known, language, features))
            return true;
    }
    Tools *tools = arena_alloc(arena, sizeof *tools);
    *out = *VEC_ADD(arena, &plan->tool_sets) = tools;
    if (!toolchain_load(&tools->toolchain, &runner->machine, runner->course, language, features,
                        error) ||
        !load_plain(tools, runner, features, error))
        return false;
    tools->empty_program = tree_of_empty_program(arena, tools->toolchain);
    VEC_EACH (part, &tools->toolchain->parts)
        if (!part_order(VEC_ADD(arena, &tools->parts), arena, tools->toolchain, part, error))
            return false;
    return true;
}

static bool uses_gpus(const Task *task) {
    VEC_EACH (run, &task->runs)
        if (run->gpus)
            return true;
    return false;
}

static Strings features_with(Arena *arena, const Task *task, const char *device) {
    Strings features = {0};
    strings_add_all(arena, &features, &task->uses);
    if (device)
        strings_add(arena, &features, device);
    return features;
}

static Strings features_of(const RunPlan *out, const Plan *plan, bool on_gpus) {
    Arena *arena = &plan->runner->arena;
    Strings features = features_with(arena, plan->task,
                                     !on_gpus        ? NULL
                                     : out->emulated ? "emulated"
                                                     : "gpu");
    if (!plan->runner->options.no_shortcuts)
        strings_add(arena, &features, "shortcuts");
    // The emulator always checks what compute-sanitizer does.
    VEC_EACH (sanitizer, &out->run->sanitize)
        if (!out->emulated || !string_ends_with(*sanitizer, "check"))
            strings_add(arena, &features, *sanitizer);
    if (out->shared_gpu)
        strings_add(arena, &features, "shared-gpu");
    return features;
}

static bool tools_with(const Tools **out, const RunPlan *run, Plan *plan, const char *feature,
                       Error *error) {
    Strings features = features_of(run, plan, run->emulated);
    strings_add(&plan->runner->arena, &features, feature);
    return plan_tools(out, plan, plan->task->language, &features, error);
}

static bool choose_tools(RunPlan *out, Plan *plan, bool on_gpus, Error *error) {
    Strings features = features_of(out, plan, on_gpus);
    return plan_tools(&out->tools, plan, plan->task->language, &features, error) &&
           (!out->emulated || tools_with(&out->unchecked, out, plan, "unchecked", error));
}

bool plan_counting_tools(RunPlan *out, Plan *plan, Error *error) {
    out->unchecked = NULL; // the checks do the counting
    return tools_with(&out->tools, out, plan, "counted", error);
}

static void assign_gpus(RunPlan *out, Runner *runner) {
    const Run *run = out->run;
    int present = (int)machine_gpus(&runner->machine)->count;
    bool one_for_each_rank = run->ranks >= run->gpus;
    out->real_gpus = run->gpus < present ? run->gpus : present;
    out->shared_gpu = out->real_gpus && run->ranks > out->real_gpus;
    if (present && present < run->gpus && !(one_for_each_rank && runner->course->share_gpus))
        out->skipped = arena_format(
            &runner->arena, "this run needs %d GPUs and this machine has %d%s", run->gpus, present,
            one_for_each_rank ? "; \"gpus: {share: true}\" in course.yaml "
                                "lets ranks share one"
                              : "");
}

static const char *why_untimed(const RunPlan *plan, Runner *runner) {
    int needed = plan->run->ranks * plan->run->threads, cores = runner->machine.cores;
    if (!run_is_timed(plan->run))
        return NULL;
    if (plan->emulated)
        return "an emulated run is not timed";
    if (plan->real_gpus && toolchain_is_hosted(plan->tools->toolchain))
        return "only CUDA programs are timed on a GPU; say `gpus: 0` in this test";
    if (plan->real_gpus < plan->run->gpus && !plan->run->gpus_optional)
        return "a run on fewer GPUs than its test names is not timed";
    if (plan->real_gpus && !plan->tools->toolchain->times_gpus)
        return "timing it needs CUPTI, which this CUDA Toolkit lacks (apt install libcupti-dev)";
    if (needed > cores)
        return arena_format(&runner->arena, "timing it needs %d cores and this machine has %d",
                            needed, cores);
    size_t physical = runner->machine.physical_cores.count;
    if (!plan->real_gpus && (size_t)needed > physical)
        return arena_format(
            &runner->arena,
            "timing it needs %d physical cores and this machine has %zu; hyperthreads do not count",
            needed, physical);
    return NULL;
}

const char *plan_needs_nodes(Arena *arena, const Course *course, int nodes) {
    return arena_format(
        arena, "this run needs %d nodes, which takes `grade --executor slurm`%s", nodes,
        course->slurm.multi_node
            ? ""
            : " and \"slurm: {multi_node: true}\" in course.yaml, as its ranks share the network");
}

void plan_widen_limits(RunPlan *out, const Task *task) {
    int contexts = out->run->ranks > out->real_gpus ? out->run->ranks : out->real_gpus;
    if (out->run->sanitize.count)
        out->limits.memory *= SANITIZER_MEMORY_FACTOR;
    if (out->real_gpus)
        out->limits.memory += (size_t)contexts * (DRIVER_MEMORY + task->uses_nccl * NCCL_MEMORY);
    if (out->run->sanitize.count || out->emulated)
        out->limits.timeout *= SLOW_MODE_TIME_FACTOR;
}

// Nothing emulates a GPU for these. A run that can do without one takes the CPU instead.
static bool plan_hosted(RunPlan *out, Plan *plan, Error *error) {
    Runner *runner = plan->runner;
    const Run *run = out->run;
    bool wants_cpu = run->speed || runner->options.must_emulate;
    bool on_gpus = run->gpus && !(run->gpus_optional && wants_cpu);
    if (on_gpus)
        assign_gpus(out, runner);
    if (!choose_tools(out, plan, on_gpus, error))
        return false;
    if (on_gpus && run->gpus_optional && (out->skipped || out->tools->toolchain->problem)) {
        *out = (RunPlan){.run = run, .limits = out->limits};
        if (!choose_tools(out, plan, false, error))
            return false;
    }
    if (out->tools->toolchain->problem)
        out->skipped = out->tools->toolchain->problem;
    out->untimed = why_untimed(out, runner);
    out->shared_gpu = out->shared_gpu && !out->skipped;
    return true;
}

static bool plan_node(RunPlan *out, Plan *plan, Error *error) {
    if (plan->task->is_hosted)
        return plan_hosted(out, plan, error);
    Runner *runner = plan->runner;
    bool on_gpus = uses_gpus(plan->task);
    out->emulated = on_gpus && runner->options.must_emulate;
    if (on_gpus && !out->emulated)
        assign_gpus(out, runner);
    if (!choose_tools(out, plan, on_gpus, error))
        return false;
    // Grades are not to come from the emulator just because the driver is down.
    if (on_gpus && !out->emulated && runner->machine.gpus_out_of_order &&
        runner->options.keeps_grades) {
        out->out_of_order = true;
        out->skipped = runner->machine.gpu_remark;
        return true;
    }
    bool is_counted = run_has_counted_marks(out->run);
    if (out->tools->toolchain->problem && on_gpus && (runner->options.may_emulate || is_counted)) {
        *out = (RunPlan){.run = out->run, .limits = out->limits, .emulated = true};
        if (!choose_tools(out, plan, on_gpus, error))
            return false;
    }
    const char *problem = out->tools->toolchain->problem;
    if (problem)
        out->skipped = on_gpus && !out->emulated
                           ? arena_format(&runner->arena,
                                          "%s; \"gpus: {emulate: true}\" in "
                                          "course.yaml lets `grade` run CUDA on the CPU",
                                          problem)
                           : problem;
    else if (out->emulated && out->run->needs_real_gpu)
        out->skipped = "this test needs a real GPU";
    out->untimed = why_untimed(out, runner);
    out->shared_gpu = out->shared_gpu && !out->skipped;
    plan_widen_limits(out, plan->task);
    return true;
}

bool plan_hardware(RunPlan *out, Plan *plan, Error *error) {
    Runner *runner = plan->runner;
    if (!plan_node(out, plan, error))
        return false;
    if (out->run->nodes > runner->options.nodes)
        out->skipped = plan_needs_nodes(&runner->arena, runner->course, out->run->nodes);
    return true;
}

// `sanitizer` is NULL for the emulator.
static bool add_audit(RunPlan *out, Plan *plan, const char *sanitizer, Error *error) {
    Arena *arena = &plan->runner->arena;
    Run *run = arena_copy(arena, out->run, sizeof *run);
    RunPlan audit = *out;
    audit.audits.count = 0;
    audit.run = run;
    audit.limits.memory = run->limits.memory;
    audit.limits.timeout = run->limits.timeout;
    if (sanitizer) {
        run->sanitize = (Strings){0};
        strings_add(arena, &run->sanitize, sanitizer);
    } else {
        audit.emulated = true;
        audit.shared_gpu = false;
        audit.real_gpus = 0;
    }
    if (!choose_tools(&audit, plan, true, error))
        return false;
    plan_widen_limits(&audit, plan->task);
    if (!audit.tools->toolchain->problem)
        *VEC_ADD(arena, &out->audits) = audit;
    return true;
}

bool plan_audits(RunPlan *out, Plan *plan, Error *error) {
    const Run *run = out->run;
    if (!out->real_gpus || out->skipped || plan->task->is_hosted || run->needs_real_gpu ||
        run->nodes)
        return true;
    // An input that is large enough to be timed is too large for compute-sanitizer.
    bool sanitizes = !run_is_timed(run) && !run->sanitize.count;
    return add_audit(out, plan, NULL, error) &&
           (!sanitizes ||
            (add_audit(out, plan, "memcheck", error) && add_audit(out, plan, "racecheck", error)));
}
