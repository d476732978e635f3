// Reads tests.yaml, and spells each test out into one run for each combination.
#include "base/fs.h"
#include "base/json.h"
#include "base/text.h"
#include "course/axes.h"
#include "course/hosted.h"
#include "course/keys.h"
#include "course/settings.h"

enum { MAX_POINTS = 1000000, MAX_NAME_LENGTH = 200 };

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

static bool load_recorded_count(Run *run, Loader *loader, const Node *node, Error *error) {
    enum { LARGEST = 64 * 1024 };
    SCOPED(buf_dispose) Buf text = {0};
    TaskFile file;
    if (!node)
        return true;
    if (!fill_file(&file, &(Scope){loader, run, ALL_RANKS}, node, error) ||
        !fs_read(&text, file.path, LARGEST, error))
        return false;
    SCOPED(json_dispose) json_t *json = json_loads(buf_text(&text), 0, NULL);
    run->recorded_count = buf_finish(&text, loader->arena);
    return json_is_object(json) ||
           fail_at(error, node, "%s is not as `pargrade kit` wrote it; get the kit again",
                   file.name);
}

// A kit has the outcome of this run, and not its input.
static bool load_unit(Run *run, Loader *loader, const Node *test, Error *error) {
    if (!run_scales_weakly(run) || (run->speed->is_counted && run->recorded_count))
        return true;
    Run *unit = arena_copy(loader->arena, run, sizeof *run);
    unit->ranks = unit->threads = 1;
    unit->gpus = run->gpus > 0;
    run->unit = unit;
    return load_inputs(unit, loader, test, error) ||
           fail_within(error, "weak scaling needs the input for one rank and one thread too");
}

static bool add_run(Loader *loader, Run *run, const Node *test, Error *error) {
    run->label = label_of(loader, run, test);
    if (run->speed && run->speed->by == SPEED_BY_SPEEDUP && run->ranks * run->threads == 1)
        return fail_at(
            error, node_get(test, "speed")->key,
            "on one rank and one thread the speed-up is always 1; list only larger runs");
    if (!load_recorded_count(run, loader, node_get(test, "reference_count"), error) ||
        !load_unit(run, loader, test, error) || !load_inputs(run, loader, test, error) ||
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
    Axes axes;
    double points = 1;
    if (test->kind != NODE_MAPPING)
        return fail_at(error, test, "a test is a mapping that starts with `- name: ...`");
    if (!check_section(test, SECTION_TEST, error) || !read_name(&shared, loader, test, error) ||
        !axes_read(&axes, &shared, loader, test, error) ||
        !node_number(&points, node_get(test, "points"), 0, MAX_POINTS, error) ||
        !node_bool(&shared.extra, node_get(test, "extra"), error) ||
        !read_visibility(&shared, test, error) ||
        !read_exit(&shared.exit, node_get(test, "exit"), error) ||
        !hosted_check_rules(task, test, error) ||
        !read_emulate(&shared, task, node_get(test, "emulate"), error) ||
        !settings_read(&shared, loader->arena, task, test, error) ||
        !load_traffic(&shared, loader, node_get(test, "traffic"), error) ||
        !load_speed(&shared, loader, node_get(test, "speed"), error))
        return false;
    shared.gpus_optional = task->prefers_gpus && !node_get(test, "gpus");
    size_t count = axes_count_combinations(&axes);
    if (task->runs.count + count > MAX_RUNS)
        return fail_at(error, test, "with this test the task has over %d runs", MAX_RUNS);
    *(shared.extra ? &task->extra_points : &task->max_score) += points;
    for (size_t i = 0; i < count; i++) {
        Run run = shared;
        run.points = points / (double)count;
        axes_choose_combination(&run, loader->arena, &axes, i);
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
