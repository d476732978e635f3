#include "course/settings.h"

#include "base/units.h"
#include "course/hosted.h"

enum { MAX_CALLS = 500, MAX_REPEAT = 1000, MAX_PROCESSES = 65536, MAX_TIMEOUT = 24 * 3600 };

bool task_is_cuda(const Task *task) {
    return task->language && string_equal(task->language, "cuda");
}

bool check_uses_mpi(const Task *task, const Node *node, const char *what, Error *error) {
    return task->uses_mpi ||
           fail_at(error, node, "%s needs MPI; %s", what,
                   task->is_hosted ? "this language has none" : "add `uses: [mpi]` to task.yaml");
}

bool check_is_cuda(const Task *task, const Node *node, const char *what, Error *error) {
    return task_is_cuda(task) ||
           fail_at(error, node, "%s needs `language: cuda` in task.yaml", what);
}

static bool read_timeout(double *seconds, const Node *node, Error *error) {
    return !node || (node_duration(seconds, node, error) &&
                     (*seconds <= MAX_TIMEOUT ||
                      fail_at(error, node, "%s may be at most 24 hours", node->name)));
}

static bool read_limits(Limits *limits, const Node *node, Error *error) {
    return read_timeout(&limits->timeout, node_get(node, "timeout"), error) &&
           node_size(&limits->memory, node_get(node, "memory"), error) &&
           node_size(&limits->disk, node_get(node, "disk"), error) &&
           node_size(&limits->output, node_get(node, "output"), error) &&
           node_size(&limits->stack, node_get(node, "stack"), error) &&
           node_int(&limits->processes, node_get(node, "processes"), 1, MAX_PROCESSES, error);
}

static bool checks_gpu(const Strings *sanitize) {
    VEC_EACH (name, sanitize)
        if (string_ends_with(*name, "check"))
            return true;
    return false;
}

static bool checks_threads(const Strings *sanitize) {
    return strings_contain(sanitize, "races");
}

static bool can_check_threads(const Task *task) {
    return task->uses_openmp && !task_is_cuda(task);
}

static bool read_sanitize(Strings *out, Arena *arena, const Node *node, Error *error) {
    static const char *const names[] = {"address",   "undefined", "races",     "memcheck",
                                        "racecheck", "initcheck", "synccheck", NULL};
    if (!node)
        return true;
    *out = (Strings){0};
    SCOPED(error_dispose) Error not_a_switch = {0};
    bool on = false;
    if (node_bool(&on, node, &not_a_switch)) {
        if (on)
            strings_split(arena, out, "address undefined", " ");
        return true;
    }
    Nodes items = node_items(arena, node);
    VEC_EACH (item, &items) {
        int index = 0;
        if (!node_choice(&index, *item, names, error))
            return false;
        if (!strings_contain(out, names[index]))
            strings_add(arena, out, names[index]);
    }
    strings_sort(out);
    if (checks_threads(out) && out->count > 1)
        return fail_at(error, node, "races runs alone; give it its own test");
    return !checks_gpu(out) || out->count == 1 ||
           fail_at(error, node, "compute-sanitizer's tools each run alone; give each its own test");
}

static bool read_options(Run *run, Arena *arena, const Node *node, Error *error) {
    static const char *const policies[] = {"note", "fail", NULL};
    int policy = run->warnings_fail, errors_fail = !run->mpi_errors_are_notes;
    if (!node_choice(&policy, node_get(node, "warnings"), policies, error) ||
        !node_choice(&errors_fail, node_get(node, "mpi_errors"), policies, error))
        return false;
    bool counts_work = !run->is_uncounted;
    if (!node_bool(&counts_work, node_get(node, "count_work"), error))
        return false;
    run->is_uncounted = !counts_work;
    run->warnings_fail = policy;
    run->mpi_errors_are_notes = !errors_fail;
    return read_limits(&run->limits, node, error) &&
           read_sanitize(&run->sanitize, arena, node_get(node, "sanitize"), error) &&
           node_bool(&run->require_kernel, node_get(node, "require_kernel"), error) &&
           node_bool(&run->synchronous_sends, node_get(node, "synchronous_sends"), error) &&
           node_int(&run->repeat, node_get(node, "repeat"), 1, MAX_REPEAT, error);
}

static bool read_calls(Strings *calls, Arena *arena, const Node *node, const Strings *opposed,
                       Error *error) {
    if (!node)
        return true;
    Strings all = {0};
    VEC_EACH (inherited, calls)
        *VEC_ADD(arena, &all) = *inherited;
    Nodes items = node_items(arena, node);
    if (all.count + items.count > MAX_CALLS)
        return fail_at(error, node, "%s may name at most %d calls", node->name, MAX_CALLS);
    VEC_EACH (item, &items) {
        const char *name = "";
        if (!node_string(&name, *item, error))
            return false;
        if (!name[0] || strpbrk(name, " \t\n,;()"))
            return fail_at(
                error, *item,
                "\"%s\" is not a function's name; write a list, as in [MPI_Send, MPI_Recv]", name);
        if (strings_contain(opposed, name))
            return fail_at(error, *item, "%s is both required and forbidden", name);
        if (!strings_contain(&all, name))
            strings_add(arena, &all, name);
    }
    *calls = all;
    return true;
}

// What was inherited has passed already, so a fault is in `node`.
static bool check_fits_task(const Run *run, const Task *task, const Node *node, Error *error) {
    VEC_EACH (call, &run->require)
        if (string_starts_with(*call, "MPI_") &&
            !check_uses_mpi(task, node_get(node, "require"), *call, error))
            return false;
    if (checks_threads(&run->sanitize) && !can_check_threads(task))
        return fail_at(error, node_get(node, "sanitize"),
                       "races is for C and C++ with \"uses: [openmp]\" in task.yaml; for CUDA, "
                       "write racecheck");
    return (!run->sanitize.count || check_is_native(task, node_get(node, "sanitize"), error)) &&
           (!run->synchronous_sends || check_uses_mpi(task, node_get(node, "synchronous_sends"),
                                                      "synchronous_sends", error)) &&
           (!run->require_kernel ||
            check_is_cuda(task, node_get(node, "require_kernel"), "require_kernel", error)) &&
           (!checks_gpu(&run->sanitize) ||
            check_is_cuda(task, node_get(node, "sanitize"), run->sanitize.items[0], error));
}

static void note_places(Task *task, Arena *arena, const Node *calls) {
    Nodes items = node_items(arena, calls);
    VEC_EACH (item, &items)
        *VEC_ADD(arena, &task->named_calls) =
            (NamedCall){(*item)->text, arena_format(arena, "%s:%zu:%zu", (*item)->document->name,
                                                    (*item)->start.line, (*item)->start.column)};
}

const char *task_place_of_call(const Task *task, const char *name) {
    VEC_EACH (call, &task->named_calls)
        if (string_equal(call->name, name))
            return call->place;
    return task->name;
}

bool settings_read(Run *run, Arena *arena, Task *task, const Node *node, Error *error) {
    note_places(task, arena, node_get(node, "require"));
    note_places(task, arena, node_get(node, "forbid"));
    return read_options(run, arena, node, error) &&
           read_calls(&run->require, arena, node_get(node, "require"), &run->forbid, error) &&
           read_calls(&run->forbid, arena, node_get(node, "forbid"), &run->require, error) &&
           check_fits_task(run, task, node, error);
}

bool settings_read_build(Task *task, Arena *arena, const Node *node, Error *error) {
    return node_words(&task->flags, arena, node_get(node, "flags"), error) &&
           node_words(&task->link_flags, arena, node_get(node, "link_flags"), error) &&
           read_timeout(&task->build_limits.timeout, node_get(node, "build_timeout"), error) &&
           node_size(&task->build_limits.memory, node_get(node, "build_memory"), error);
}

bool settings_start(Run *run, Task *task, Arena *arena, const Node *defaults, Error *error) {
    *run = (Run){
        .repeat = 1,
        .limits =
            {.timeout = 10, .memory = GIB, .disk = 256 * MIB, .output = 8 * MIB, .stack = 8 * MIB},
    };
    task->build_limits = (Limits){.timeout = 60,
                                  .memory = 2 * GIB,
                                  .disk = GIB,
                                  .output = MIB,
                                  .stack = 64 * MIB,
                                  .processes = 256};
    if (!read_options(run, arena, defaults, error) ||
        !settings_read_build(task, arena, defaults, error))
        return false;
    run->synchronous_sends &= task->uses_mpi;
    run->require_kernel &= task_is_cuda(task);
    if (task->is_hosted)
        task->flags = task->link_flags = (Strings){0};
    if (task->is_hosted || (checks_gpu(&run->sanitize) && !task_is_cuda(task)) ||
        (checks_threads(&run->sanitize) && !can_check_threads(task)))
        run->sanitize = (Strings){0};
    return true;
}
