// Reads tests.yaml, and spells each test out into one run for each combination.
#include "base/text.h"
#include "course/hosted.h"
#include "course/keys.h"
#include "course/loader.h"
#include "course/settings.h"

enum { MAX_RUNS = 5000, MAX_RANKS = 4096, MAX_THREADS = 1024, MAX_GPUS = 4096, MAX_PARAMS = 16 };
enum { MAX_POINTS = 1000000, MAX_NAME_LENGTH = 200, GPU_FOR_EACH_RANK = -1 };

typedef VEC(int) Counts;

typedef struct {
    const char *name;
    Strings values;
} ParamList;

// The lists whose combinations are a test's runs.
typedef struct {
    Counts ranks, threads, gpus;
    VEC(ParamList) params;
} Axes;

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

// Stops counting once it is over the limit.
static size_t count_combinations(const Axes *axes) {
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

static void choose_combination(Run *run, Arena *arena, const Axes *axes, size_t index) {
    size_t stride = count_combinations(axes);
    run->ranks = axes->ranks.items[next_choice(index, &stride, axes->ranks.count)];
    run->threads = axes->threads.items[next_choice(index, &stride, axes->threads.count)];
    run->gpus = axes->gpus.items[next_choice(index, &stride, axes->gpus.count)];
    if (run->gpus == GPU_FOR_EACH_RANK)
        run->gpus = run->ranks;
    VEC_EACH (param, &axes->params)
        *VEC_ADD(arena, &run->params) = (Param){
            param->name, param->values.items[next_choice(index, &stride, param->values.count)]};
}

static void add_count(Buf *label, int count, const char *noun) {
    buf_format(label, ", %d %s%s", count, noun, text_plural((size_t)count));
}

static const char *label_of(const Loader *loader, const Run *run, const Node *test) {
    Buf label = {0};
    buf_add_text(&label, run->test);
    if (loader->task->uses_mpi || loader->task->has_workers)
        add_count(&label, run->ranks, "rank");
    if (run->nodes)
        add_count(&label, run->nodes, "node");
    if (node_get(test, "threads"))
        add_count(&label, run->threads, "thread");
    if (node_get(test, "gpus"))
        add_count(&label, run->gpus, "GPU");
    VEC_EACH (param, &run->params) {
        buf_format(&label, ", %s=", param->name);
        text_escape_line(&label, bytes_of(param->value), MAX_NAME_LENGTH);
    }
    return buf_finish(&label, loader->arena);
}

static bool add_run(Loader *loader, Run *run, const Node *test, Error *error) {
    run->label = label_of(loader, run, test);
    if (run->speed && run->speed->by == SPEED_BY_SPEEDUP && run->ranks * run->threads == 1)
        return fail_at(
            error, node_get(test, "speed")->key,
            "on one rank and one thread the speed-up is always 1; list only larger runs");
    if (!load_inputs(run, loader, test, error) ||
        !load_expectations(run, loader, node_get(test, "expect"), error) ||
        !load_plots(run, loader, node_get(test, "plots"), error))
        return false;
    if (run->speed && run->speed->by == SPEED_BY_CADENCE && !run->input && !run->generator)
        return fail_at(
            error, node_get(test, "speed")->key,
            "a cadence's batches are the lines of standard input; add \"stdin\" or \"generate\"");
    *VEC_ADD(loader->arena, &loader->task->runs) = *run;
    return true;
}

static bool read_name(Run *run, const Loader *loader, const Node *test, Error *error) {
    const Node *node;
    if (!node_require(&node, test, "name", error) || !node_string(&run->test, node, error))
        return false;
    if (!bytes_trim(bytes_of(node->text)).size ||
        !string_equal(text_shown(loader->arena, node->text), node->text))
        return fail_at(error, node, "a test's name is one line of 1 to %d bytes", MAX_NAME_LENGTH);
    VEC_EACH (earlier, &loader->task->runs)
        if (string_equal(earlier->test, node->text))
            return fail_at(error, node, "there is already a test named \"%s\"", node->text);
    return true;
}

static bool read_exit(int *out, const Node *node, Error *error) {
    if (!node)
        return true;
    if (string_equal(node->text, "any"))
        *out = ANY_EXIT;
    else if (!node_int(out, node, 0, UINT8_MAX, error))
        return fail_at(error, node, "exit must be a status from 0 to 255, or any");
    return true;
}

static bool read_visibility(Run *run, const Node *test, Error *error) {
    enum { VISIBLE, RESULT, HIDDEN };
    const Node *node = node_get(test, "visibility"), *hidden = node_get(test, "hidden");
    int choice = VISIBLE;
    if (!node)
        return node_bool(&run->hidden, hidden, error);
    if (hidden)
        return fail_at(error, hidden->key,
                       "\"hidden\" and \"visibility\" say the same thing; keep one of them");
    if (!node_choice(&choice, node, KEYS("visible", "result", "hidden"), error))
        return false;
    run->hidden = choice != VISIBLE;
    run->result_only = choice == RESULT;
    return true;
}

static bool read_emulate(Run *run, const Task *task, const Node *node, Error *error) {
    bool emulate = true;
    if (node &&
        (!check_is_cuda(task, node->key, "emulate", error) || !node_bool(&emulate, node, error)))
        return false;
    run->needs_real_gpu = !emulate;
    return true;
}

// A test whose `expect` was forgotten would give its points to any program that ends.
static bool check_can_fail(const Node *test, Error *error) {
    const Node *expect = node_get(test, "expect"), *require = node_get(test, "require");
    if ((expect && expect->kind != NODE_EMPTY) || node_get(test, "exit") ||
        node_get(test, "traffic") ||
        (require && (require->items.count || require->kind == NODE_SCALAR)))
        return true;
    return fail_at(error, test,
                   "any program that ends would pass this test; add \"expect\", or "
                   "write `expect: []` if that is meant");
}

static bool read_test(Loader *loader, const Run *settings, const Node *test, Error *error) {
    Task *task = loader->task;
    Run shared = *settings;
    Axes axes = {0};
    double points = 1;
    if (test->kind != NODE_MAPPING)
        return fail_at(error, test, "a test is a mapping that starts with `- name: ...`");
    if (!check_section(test, SECTION_TEST, error) || !read_name(&shared, loader, test, error) ||
        !read_shape(&axes, loader, test, error) ||
        !read_nodes(&shared, &axes, loader, test, error) ||
        !read_params(&axes, loader->arena, node_get(test, "params"), error) ||
        !node_number(&points, node_get(test, "points"), 0, MAX_POINTS, error) ||
        !read_visibility(&shared, test, error) ||
        !read_exit(&shared.exit, node_get(test, "exit"), error) ||
        !hosted_check_rules(task, test, error) ||
        !read_emulate(&shared, task, node_get(test, "emulate"), error) ||
        !settings_read(&shared, loader->arena, task, test, error) ||
        !load_traffic(&shared, loader, node_get(test, "traffic"), error) ||
        !load_speed(&shared, loader, node_get(test, "speed"), error))
        return false;
    shared.gpus_optional = task->prefers_gpus && !node_get(test, "gpus");
    size_t count = count_combinations(&axes);
    if (task->runs.count + count > MAX_RUNS)
        return fail_at(error, test, "with this test the task has over %d runs", MAX_RUNS);
    task->max_score += points;
    for (size_t i = 0; i < count; i++) {
        Run run = shared;
        run.points = points / (double)count;
        choose_combination(&run, loader->arena, &axes, i);
        if (!add_run(loader, &run, test, error))
            return false;
    }
    return check_can_fail(test, error);
}

bool load_tests(Loader *loader, const Run *settings, Error *error) {
    const Node *root;
    if (!folder_load_yaml(&root, &loader->testcases, "tests", error))
        return false;
    if (!root)
        return fail_input(error, "%s is missing; it lists the task's tests",
                          folder_shown(&loader->testcases, "tests.yaml"));
    if (root->kind != NODE_LIST || !root->items.count)
        return fail_at(error, root,
                       "this file must be a list of tests, each starting with `- name: ...`");
    VEC_EACH (test, &root->items)
        if (!read_test(loader, settings, *test, error))
            return false;
    return true;
}
