#include "batch/plan_runs.h"

#include "base/units.h"

// What a run gets on top of the task's limits, for what is not the program's own doing.
enum { SANITIZER_MEMORY_FACTOR = 3, SLOW_MODE_TIME_FACTOR = 3 };
// For each rank and card: the driver's own memory on the host, and NCCL's.
#define DRIVER_MEMORY (256 * MIB)
#define NCCL_MEMORY (768 * MIB)

static bool has_features(const Kit *kit, const char *language, const Strings *features) {
    const Toolchain *toolchain = kit->toolchain;
    size_t implied = toolchain_has(toolchain, "mpi4") + toolchain_has(toolchain, "mpi5");
    VEC_EACH (feature, features)
        if (!toolchain_has(toolchain, *feature))
            return false;
    return string_equal(toolchain->name, language) &&
           toolchain->features.count == features->count + implied;
}

static bool load_plain(Kit *kit, Workshop *workshop, const Strings *features, Error *error) {
    const Toolchain *toolchain = kit->toolchain;
    bool is_observed = toolchain_has(toolchain, "gpu") && !toolchain_is_hosted(toolchain);
    if (!toolchain_has(toolchain, "shortcuts") || !(toolchain_has(toolchain, "mpi") || is_observed))
        return true;
    Strings others = {0};
    VEC_EACH (feature, features)
        if (!string_equal(*feature, "shortcuts"))
            strings_add(&workshop->arena, &others, *feature);
    return toolchain_load(&kit->plain, &workshop->machine, workshop->course, toolchain->name,
                          &others, error);
}

bool plan_kit(const Kit **out, Plan *plan, const char *language, const Strings *features,
              Error *error) {
    Workshop *workshop = plan->workshop;
    Arena *arena = &workshop->arena;
    VEC_EACH (known, &plan->kits) {
        *out = *known;
        if (has_features(*known, language, features))
            return true;
    }
    Kit *kit = arena_alloc(arena, sizeof *kit);
    *out = *VEC_ADD(arena, &plan->kits) = kit;
    if (!toolchain_load(&kit->toolchain, &workshop->machine, workshop->course, language, features,
                        error) ||
        !load_plain(kit, workshop, features, error))
        return false;
    kit->empty_program = tree_of_empty_program(arena, kit->toolchain);
    VEC_EACH (part, &kit->toolchain->parts)
        if (!part_order(VEC_ADD(arena, &kit->parts), arena, kit->toolchain, part, error))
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

static bool choose_kit(RunPlan *out, Plan *plan, bool on_gpus, Error *error) {
    Arena *arena = &plan->workshop->arena;
    Strings features = features_with(arena, plan->task,
                                     !on_gpus        ? NULL
                                     : out->emulated ? "emulated"
                                                     : "gpu");
    if (!plan->workshop->options.no_shortcuts)
        strings_add(arena, &features, "shortcuts");
    // The emulator always checks what compute-sanitizer does.
    VEC_EACH (sanitizer, &out->run->sanitize)
        if (!out->emulated || !string_ends_with(*sanitizer, "check"))
            strings_add(arena, &features, *sanitizer);
    if (out->shared_gpu)
        strings_add(arena, &features, "shared-gpu");
    return plan_kit(&out->kit, plan, plan->task->language, &features, error);
}

static void assign_gpus(RunPlan *out, Workshop *workshop) {
    const Run *run = out->run;
    int present = (int)machine_gpus(&workshop->machine)->count;
    bool one_for_each_rank = run->ranks >= run->gpus;
    out->real_gpus = run->gpus < present ? run->gpus : present;
    out->shared_gpu = out->real_gpus && run->ranks > out->real_gpus;
    if (present && present < run->gpus && !(one_for_each_rank && workshop->course->share_gpus))
        out->skipped =
            arena_format(&workshop->arena, "this run needs %d GPUs and this machine has %d%s",
                         run->gpus, present,
                         one_for_each_rank ? "; \"gpus: {share: true}\" in course.yaml "
                                             "lets ranks share one"
                                           : "");
}

static const char *why_untimed(const RunPlan *plan, Workshop *workshop) {
    int needed = plan->run->ranks * plan->run->threads, cores = workshop->machine.cores;
    if (plan->emulated)
        return "an emulated run is not timed";
    if (plan->real_gpus && toolchain_is_hosted(plan->kit->toolchain))
        return "only CUDA programs are timed on a GPU; say `gpus: 0` in this test";
    if (plan->real_gpus < plan->run->gpus && !plan->run->gpus_optional)
        return "a run on fewer GPUs than its test names is not timed";
    if (plan->real_gpus && !plan->kit->toolchain->times_gpus)
        return "timing it needs CUPTI, which this CUDA Toolkit lacks (apt install libcupti-dev)";
    if (needed > cores)
        return arena_format(&workshop->arena, "timing it needs %d cores and this machine has %d",
                            needed, cores);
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
    Workshop *workshop = plan->workshop;
    const Run *run = out->run;
    bool wants_cpu = run->speed || workshop->options.must_emulate;
    bool on_gpus = run->gpus && !(run->gpus_optional && wants_cpu);
    if (on_gpus)
        assign_gpus(out, workshop);
    if (!choose_kit(out, plan, on_gpus, error))
        return false;
    if (on_gpus && run->gpus_optional && (out->skipped || out->kit->toolchain->problem)) {
        *out = (RunPlan){.run = run, .limits = out->limits};
        if (!choose_kit(out, plan, false, error))
            return false;
    }
    if (out->kit->toolchain->problem)
        out->skipped = out->kit->toolchain->problem;
    out->untimed = why_untimed(out, workshop);
    out->shared_gpu = out->shared_gpu && !out->skipped;
    return true;
}

static bool plan_node(RunPlan *out, Plan *plan, Error *error) {
    if (plan->task->is_hosted)
        return plan_hosted(out, plan, error);
    Workshop *workshop = plan->workshop;
    bool on_gpus = uses_gpus(plan->task);
    out->emulated = on_gpus && workshop->options.must_emulate;
    if (on_gpus && !out->emulated)
        assign_gpus(out, workshop);
    if (!choose_kit(out, plan, on_gpus, error))
        return false;
    // Grades are not to come from the emulator just because the driver is down.
    if (on_gpus && !out->emulated && workshop->machine.gpus_out_of_order &&
        workshop->options.keeps_grades) {
        out->out_of_order = true;
        out->skipped = workshop->machine.gpu_remark;
        return true;
    }
    if (out->kit->toolchain->problem && on_gpus && workshop->options.may_emulate) {
        *out = (RunPlan){.run = out->run, .limits = out->limits, .emulated = true};
        if (!choose_kit(out, plan, on_gpus, error))
            return false;
    }
    const char *problem = out->kit->toolchain->problem;
    if (problem)
        out->skipped = on_gpus && !out->emulated
                           ? arena_format(&workshop->arena,
                                          "%s; \"gpus: {emulate: true}\" in "
                                          "course.yaml lets `grade` run CUDA on the CPU",
                                          problem)
                           : problem;
    else if (out->emulated && out->run->needs_real_gpu)
        out->skipped = "this test needs a real GPU";
    out->untimed = why_untimed(out, workshop);
    out->shared_gpu = out->shared_gpu && !out->skipped;
    plan_widen_limits(out, plan->task);
    return true;
}

bool plan_hardware(RunPlan *out, Plan *plan, Error *error) {
    Workshop *workshop = plan->workshop;
    if (!plan_node(out, plan, error))
        return false;
    if (out->run->nodes > workshop->options.nodes)
        out->skipped = plan_needs_nodes(&workshop->arena, workshop->course, out->run->nodes);
    return true;
}
