#include "course/axes.h"

#include "course/settings.h"

enum { MAX_RANKS = 4096, MAX_THREADS = 1024, MAX_GPUS = 4096, MAX_PARAMS = 16 };
enum { GPU_FOR_EACH_RANK = -1 };

static bool read_axis(Nodes *out, Arena *arena, const Node *node, Error *error) {
    *out = node_items(arena, node);
    return out->count || fail_at(error, node, "%s must have at least one value", node->name);
}

static bool read_count(int *out, const char *key, const Node *node, int least, int most,
                       Error *error) {
    if (string_equal(key, "gpus") && string_equal(node->text, "ranks")) {
        *out = GPU_FOR_EACH_RANK;
        return true;
    }
    if (strchr(node->text, ','))
        return fail_at(error, node, "several %s are written as a list, as in [2, 4]", key);
    return node_int(out, node, least, most, error);
}

static bool read_counts(Counts *counts, Arena *arena, const Node *node, int fallback, int least,
                        int most, Error *error) {
    Nodes items = {0};
    if (!node)
        *VEC_ADD(arena, counts) = fallback;
    else if (!read_axis(&items, arena, node, error))
        return false;
    VEC_EACH (item, &items) {
        int count = 0;
        if (!read_count(&count, node->name, *item, least, most, error))
            return false;
        VEC_EACH (earlier, counts)
            if (*earlier == count)
                return fail_at(error, *item, "%s has %s twice", node->name, (*item)->text);
        if (count == GPU_FOR_EACH_RANK && items.count > 1)
            return fail_at(error, *item, "`gpus: ranks` stands alone, not in a list");
        *VEC_ADD(arena, counts) = count;
    }
    return true;
}

static bool check_has_ranks(const Task *task, const Node *node, Error *error) {
    if (task->has_workers || task->uses_mpi)
        return true;
    if (!task->is_hosted)
        return check_uses_mpi(task, node, "more than one rank", error);
    return fail_at(error, node, "more than one rank needs a launcher; %s",
                   task->offers_workers ? "add `uses: [workers]` to task.yaml"
                                        : "this language has none, so vary \"threads\" instead");
}

static bool read_shape(Axes *axes, const Loader *loader, const Node *test, Error *error) {
    const Task *task = loader->task;
    const Node *ranks = node_get(test, "ranks"), *gpus = node_get(test, "gpus");
    int usual_gpus = task_is_cuda(task) || task->prefers_gpus ? GPU_FOR_EACH_RANK : 0;
    if (!read_counts(&axes->ranks, loader->arena, ranks, 1, 1, MAX_RANKS, error) ||
        !read_counts(&axes->threads, loader->arena, node_get(test, "threads"), 1, 1, MAX_THREADS,
                     error) ||
        !read_counts(&axes->gpus, loader->arena, gpus, usual_gpus, 0, MAX_GPUS, error))
        return false;
    VEC_EACH (count, &axes->ranks)
        if (*count > 1 && !check_has_ranks(task, ranks, error))
            return false;
    VEC_EACH (count, &axes->gpus)
        if (*count && !task->takes_gpus && !check_is_cuda(task, gpus, "a GPU", error))
            return false;
    return true;
}

static bool read_nodes(Run *run, const Axes *axes, const Loader *loader, const Node *test,
                       Error *error) {
    const Node *node = node_get(test, "nodes");
    int nodes = 1;
    if (!node_int(&nodes, node, 1, MAX_RANKS, error))
        return false;
    if (nodes == 1)
        return true;
    run->nodes = nodes;
    if (!check_uses_mpi(loader->task, node, "more than one node", error))
        return false;
    VEC_EACH (ranks, &axes->ranks)
        if (*ranks < nodes)
            return fail_at(error, node, "%d nodes need at least %d ranks, not %d", nodes, nodes,
                           *ranks);
    if (task_is_cuda(loader->task))
        return fail_at(error, node, "CUDA programs run on one node only; remove \"nodes\"");
    return !node_get(test, "speed") ||
           fail_at(error, node,
                   "a run on several nodes is not timed; remove \"speed\" or \"nodes\"");
}

static bool read_param(ParamList *param, Arena *arena, const Node *node, Error *error) {
    param->name = node->name;
    if (!is_identifier(param->name))
        return fail_at(error, node->key,
                       "a parameter's name has letters, digits and _, and no digit first");
    if (is_built_in_placeholder(param->name))
        return fail_at(error, node->key, "{%s} is built in; give the parameter another name",
                       param->name);
    Nodes items;
    if (!read_axis(&items, arena, node, error))
        return false;
    VEC_EACH (item, &items) {
        const char *value = "";
        if (!node_string(&value, *item, error))
            return false;
        if (strings_contain(&param->values, value))
            return fail_at(error, *item, "%s has %s twice", param->name, value);
        *VEC_ADD(arena, &param->values) = value;
    }
    return true;
}

static bool read_params(Axes *axes, Arena *arena, const Node *node, Error *error) {
    if (!node)
        return true;
    if (!node_check_mapping(node, error))
        return false;
    if (node->items.count > MAX_PARAMS)
        return fail_at(error, node, "a test may have at most %d parameters", MAX_PARAMS);
    VEC_EACH (item, &node->items)
        if (!read_param(VEC_ADD(arena, &axes->params), arena, *item, error))
            return false;
    return true;
}

bool axes_read(Axes *out, Run *run, const Loader *loader, const Node *test, Error *error) {
    *out = (Axes){0};
    return read_shape(out, loader, test, error) && read_nodes(run, out, loader, test, error) &&
           read_params(out, loader->arena, node_get(test, "params"), error);
}

size_t axes_count_combinations(const Axes *axes) {
    size_t count = axes->ranks.count * axes->threads.count * axes->gpus.count;
    for (size_t i = 0; i < axes->params.count && count <= MAX_RUNS; i++)
        count *= axes->params.items[i].values.count;
    return count;
}

// Takes the next digit of a combination's number, which has one digit for each list.
static size_t next_choice(size_t index, size_t *stride, size_t choices) {
    *stride /= choices;
    return index / *stride % choices;
}

void axes_choose_combination(Run *run, Arena *arena, const Axes *axes, size_t index) {
    size_t stride = axes_count_combinations(axes);
    run->ranks = axes->ranks.items[next_choice(index, &stride, axes->ranks.count)];
    run->threads = axes->threads.items[next_choice(index, &stride, axes->threads.count)];
    run->gpus = axes->gpus.items[next_choice(index, &stride, axes->gpus.count)];
    if (run->gpus == GPU_FOR_EACH_RANK)
        run->gpus = run->ranks;
    VEC_EACH (param, &axes->params)
        *VEC_ADD(arena, &run->params) = (Param){
            param->name, param->values.items[next_choice(index, &stride, param->values.count)]};
}
