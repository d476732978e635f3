#include "slurm/shapes.h"

#include "base/text.h"
#include "base/units.h"
#include "execute/job.h"

// Runs of up to this many cores share a shape, and so do those of up to four times as many, and
// so on. Finer classes would cost a build each.
enum { SMALLEST_CLASS = 8, CLASS_FACTOR = 4 };
// The worker itself, and what it compares.
#define WORKER_MEMORY (512 * MIB)

static int size_class(int cores) {
    int limit = SMALLEST_CLASS;
    while (limit < cores)
        limit *= CLASS_FACTOR;
    return limit;
}

static size_t larger(size_t left, size_t right) {
    return left > right ? left : right;
}

static int gpus_for(const Task *task, const Run *run) {
    const SlurmSettings *settings = &task->course->slurm;
    int gpus = run->gpus;
    // Without a card to look at, nothing can be built for one.
    VEC_EACH (other, &task->runs)
        gpus = gpus || task->is_hosted ? gpus : other->gpus > 0;
    if (!settings->gres)
        return 0;
    return settings->max_gpus && settings->max_gpus < gpus ? settings->max_gpus : gpus;
}

static Shape shape_of_run(const Task *task, const RunPlan *here) {
    const Run *run = here->run;
    const SlurmSettings *settings = &task->course->slurm;
    int nodes = run->nodes ? run->nodes : 1, ranks = (run->ranks + nodes - 1) / nodes;
    Shape shape = {.nodes = nodes,
                   .cores = ranks * run->threads,
                   .gpus = gpus_for(task, run),
                   .timed = run_is_timed(run)};
    RunPlan planned = {.run = run, .limits = run->limits, .real_gpus = shape.gpus};
    plan_widen_limits(&planned, task);
    planned.limits.memory += (size_t)run->ranks * here->tools->toolchain->allowance.memory;
    // On several nodes, each rank has a box with the run's limit.
    size_t memory = planned.limits.memory * (size_t)(run->nodes ? ranks : 1);
    shape.memory =
        WORKER_MEMORY + larger(memory, larger(task->build_limits.memory, tool_limits().memory));
    shape.partition =
        shape.gpus && settings->gpu_partition ? settings->gpu_partition : settings->partition;
    return shape;
}

bool shapes_are_alike(const Shape *one, const Shape *other) {
    return one->nodes == other->nodes && one->gpus == other->gpus && one->timed == other->timed &&
           size_class(one->cores) == size_class(other->cores);
}

void shape_widen(Shape *shape, const Shape *other) {
    shape->cores = (int)larger((size_t)shape->cores, (size_t)other->cores);
    shape->memory = larger(shape->memory, other->memory);
}

static Shape *find_alike(const Shapes *shapes, const Shape *wanted) {
    VEC_EACH (shape, shapes)
        if (shapes_are_alike(shape, wanted))
            return shape;
    return NULL;
}

Shapes shapes_of(Arena *arena, const Plan *plan) {
    const Task *task = plan->task;
    Shapes shapes = {0};
    for (size_t i = 0; i < task->runs.count; i++) {
        Shape wanted = shape_of_run(task, &plan->runs[i]);
        Shape *shape = find_alike(&shapes, &wanted);
        if (!shape) {
            shape = VEC_ADD(arena, &shapes);
            *shape = wanted;
        }
        shape_widen(shape, &wanted);
        *VEC_ADD(arena, &shape->runs) = i;
        if (shape->nodes > 1 && !task->course->slurm.multi_node)
            shape->obstacle = plan_needs_nodes(arena, task->course, shape->nodes);
    }
    return shapes;
}

void shape_fit(Shape *shape, const SlurmSettings *settings, NodeSize node) {
    if (settings->cores && (!shape->timed || settings->cores > shape->cores))
        shape->cores = settings->cores;
    int most = shape->timed ? node.physical_cores : node.cores;
    if (most && shape->cores > most)
        shape->cores = most;
    if (settings->memory)
        shape->memory = settings->memory;
    else if (node.cores && shape->memory > node.memory)
        shape->memory = node.memory;
}

static const char *counted(Arena *arena, int count, const char *noun) {
    return arena_format(arena, "%d %s%s", count, noun, text_plural((size_t)count));
}

const char *shape_describe(Arena *arena, const Shape *shape) {
    Buf text = {0};
    if (shape->nodes > 1)
        buf_format(&text, "%d nodes, each with ", shape->nodes);
    buf_add_text(&text, counted(arena, shape->cores, "core"));
    if (shape->gpus)
        buf_format(&text, ", %s", counted(arena, shape->gpus, "GPU"));
    if (shape->memory)
        buf_format(&text, ", %s", format_size(arena, shape->memory));
    buf_add_text(&text, shape->timed ? ", for timing" : "");
    return buf_finish(&text, arena);
}

const char *shape_has_no_place(Arena *arena, const Shape *shape, const char *refusal) {
    return arena_format(
        arena, "the cluster has no place for a job of %s (%s)%s", shape_describe(arena, shape),
        refusal,
        shape->gpus ? "; see \"gres\", \"gpu_partition\" and \"max_gpus\" in course.yaml" : "");
}

// sbatch does not take these together with --threads-per-core.
static bool chooses_threads(const Strings *options) {
    VEC_EACH (option, options)
        if (string_starts_with(*option, "--hint") ||
            string_starts_with(*option, "--extra-node-info"))
            return true;
    return false;
}

static Strings given_options(Arena *arena, const Shape *shape, const SlurmSettings *settings) {
    Strings given = {0};
    strings_add_all(arena, &given, &settings->options);
    if (shape->gpus)
        strings_add_all(arena, &given, &settings->gpu_options);
    if (shape->timed)
        strings_add_all(arena, &given, &settings->timed_options);
    return given;
}

static bool sets_memory(const char *option) {
    return string_starts_with(option, "--mem-per-");
}

// sbatch takes only one of --mem, --mem-per-cpu and --mem-per-gpu. NULL if there is none to give.
static const char *memory_option(Arena *arena, const Shape *shape, const Strings *given) {
    const char *chosen =
        shape->memory ? arena_format(arena, "--mem=%zuM", (shape->memory + MIB - 1) / MIB) : NULL;
    VEC_EACH (option, given)
        if (sets_memory(*option) && (shape->gpus || !string_starts_with(*option, "--mem-per-gpu")))
            chosen = *option;
    return chosen;
}

void shape_add_options(Strings *out, Arena *arena, const Shape *shape,
                       const SlurmSettings *settings) {
    Strings given = given_options(arena, shape, settings);
    const char *memory = memory_option(arena, shape, &given);
    // To Slurm, a hyperthread is a CPU.
    bool whole_cores = shape->timed && !chooses_threads(&given);
    const char *const options[][2] = {
        {"nodes", arena_format(arena, "%d", shape->nodes)},
        {"ntasks", arena_format(arena, "%d", shape->nodes)},
        {"cpus-per-task", arena_format(arena, "%d", shape->cores)},
        {"threads-per-core", whole_cores ? "1" : NULL},
        {"gres", shape->gpus ? arena_format(arena, "%s:%d", settings->gres, shape->gpus) : NULL},
        {"partition", shape->partition},
        {"account", settings->account},
        {"qos", settings->qos},
        {"reservation", settings->reservation},
        {"constraint", settings->constraint},
        {"time", settings->time}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i][1])
            *VEC_ADD(arena, out) = arena_format(arena, "--%s=%s", options[i][0], options[i][1]);
    if (memory)
        strings_add(arena, out, memory);
    VEC_EACH (option, &given)
        if (!sets_memory(*option))
            strings_add(arena, out, *option);
}
