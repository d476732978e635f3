// The visible tests, with what their generators and the reference made in place of those.
//
// A test is copied as it is written, and only what leads to a secret is replaced, so a key that
// this file does not know gets through unchanged.
#include "kit/test_draft.h"

#include "base/units.h"
#include "kit/nodes.h"
#include "kit/packing.h"

#define MAX_RECORDED (32 * MIB)
enum { MAX_VALUE_IN_NAME = 100 };

static void fill_in_seed(Run *run, Arena *arena) {
    run->args = seeded_words(arena, &run->args);
    if (!run->generator)
        return;
    TaskProgram *generator = arena_copy(arena, run->generator, sizeof *generator);
    generator->args = seeded_words(arena, &generator->args);
    run->generator = generator;
}

static const Task *visible_part(Arena *arena, const Task *task) {
    Task *visible = arena_copy(arena, task, sizeof *task);
    memset(&visible->runs, 0, sizeof visible->runs);
    VEC_EACH (run, &task->runs) {
        if (run->hidden)
            continue;
        Run *copy = VEC_ADD(arena, &visible->runs);
        *copy = *run;
        fill_in_seed(copy, arena);
        if (run->unit) {
            Run *unit = arena_copy(arena, run->unit, sizeof *unit);
            fill_in_seed(unit, arena);
            copy->unit = unit;
        }
    }
    return visible;
}

static const char *why_left_out(const TestDraft *test) {
    size_t size = 0;
    for (size_t i = 0; i < test->count && run_is_made(&test->runs[i]); i++) {
        const Example *example = &test->examples[i];
        if (example->skipped)
            return "it could not be recorded on the machine that made the kit";
        VEC_EACH (param, &test->runs[i].params)
            if (strlen(param->value) > MAX_VALUE_IN_NAME || strstr(param->value, "/.."))
                return "it must be recorded, and one of its parameters is unfit for a file's name";
        TaskFile input = {"", example->input};
        size += plan_size_of_files(&example->files) +
                plan_size_of_files(&(TaskFiles){&input, example->input != NULL, 1});
        for (size_t k = 0; k < test->runs[i].expectations.count; k++)
            size += example->answers[k].size;
    }
    return size > MAX_RECORDED ? "its recorded input and output would take more than 32 MiB" : NULL;
}

static bool add_given_inputs(const TestDraft *test, Error *error) {
    for (const Run *run = test->runs; run < test->runs + test->count; run++) {
        if (run->input && !test_draft_copy_given(test, run->input, error))
            return false;
        VEC_EACH (file, &run->files)
            if (!test_draft_copy_given(test, file->path, error))
                return false;
    }
    return true;
}

static bool add_recorded_inputs(TestDraft *test, Error *error) {
    Arena *arena = test->arena;
    Draft *draft = &test->kit->draft;
    bool has_files = false;
    for (size_t i = 0; i < test->count; i++)
        has_files = has_files || test->examples[i].files.count;
    for (size_t i = 0; i < test->count; i++) {
        const Example *example = &test->examples[i];
        if (has_files && !example->files.count)
            draft_put(draft, NULL, test_draft_recorded_place(test, i, "files/.keep"), bytes_of(""));
        if (!draft_copy(draft, test_draft_recorded_place(test, i, "input.txt"), example->input,
                        error) ||
            !draft_copy_all(draft, test_draft_recorded_place(test, i, "files"), &example->files,
                            error))
            return false;
    }
    const Node *files = node_with(arena, NULL, "from",
                                  node_of_text(arena, test_draft_recorded_name(test, "files")));
    test_draft_set(test, "generate", NULL);
    test_draft_set(test, "stdin", node_of_text(arena, test_draft_recorded_name(test, "input.txt")));
    test_draft_set(test, "files",
                   has_files ? node_with(arena, files, "to", node_of_text(arena, ".")) : NULL);
    return true;
}

static void add_gap(const TestDraft *test, const char *reason, bool runs) {
    *VEC_ADD(test->arena, &test->kit->gaps) =
        (Gap){test->runs->test, reason, test->runs->points * (double)test->count, runs,
              test->runs->extra};
}

// So that a student's machine judges the counted work as the grader's does.
static void add_counts(TestDraft *test) {
    for (size_t i = 0; i < test->count; i++)
        if (!test->examples[i].count)
            return;
    for (size_t i = 0; i < test->count; i++)
        draft_put(&test->kit->draft, NULL, test_draft_recorded_place(test, i, "count.json"),
                  bytes_of(test->examples[i].count));
    test_draft_set(test, "reference_count",
                   node_of_text(test->arena, test_draft_recorded_name(test, "count.json")));
}

static const char *why_unmarked(const TestDraft *test) {
    const Run *run = test->runs;
    if (run->serial)
        return "its speed is measured against a serial program, which is not in the kit";
    if (run->speed && speed_needs_reference(run->speed->by))
        return "its speed is measured against the reference, which is not in the kit";
    bool needs_unit = run->unit && (run_is_timed(run) || !node_get(test->node, "reference_count"));
    return needs_unit && (run->generator || run->input || run->files.count)
               ? "its speed is measured against the input for one core, which is not in the kit"
               : NULL;
}

static bool add_test(Nodes *tests, TestDraft *test, Error *error) {
    const char *why = why_left_out(test);
    if (why) {
        add_gap(test, why, false);
        return true;
    }
    if (run_is_made(test->runs) && node_get(test->node, "args"))
        test_draft_set(test, "args", seeded_node(test->arena, node_get(test->node, "args")));
    // A student has one machine.
    test_draft_set(test, "nodes", NULL);
    add_counts(test);
    test->unjudged = why_unmarked(test);
    if (test->unjudged)
        test_draft_set(test, "speed", NULL);
    if (!(test->runs->generator ? add_recorded_inputs(test, error)
                                : add_given_inputs(test, error)) ||
        !test_draft_add_expectations(test, error))
        return false;
    if (test->unjudged)
        add_gap(test, test->unjudged, true);
    *VEC_ADD(test->arena, tests) = test->node;
    test->kit->tests++;
    test->kit->recorded_tests += run_is_made(test->runs);
    return true;
}

static bool add_if_visible(Nodes *tests, StudentKit *kit, const Task *visible,
                           const Example *examples, const Node *node, Error *error) {
    TestDraft test = {.kit = kit, .arena = kit->draft.arena, .node = node};
    for (size_t i = 0; i < visible->runs.count; i++) {
        if (string_equal(visible->runs.items[i].test, node_get(node, "name")->text) &&
            !test.count++) {
            test.runs = &visible->runs.items[i];
            test.examples = &examples[i];
        }
    }
    return !test.runs || add_test(tests, &test, error);
}

bool kit_add_tests(StudentKit *kit, Runner *runner, Error *error) {
    Arena *arena = kit->draft.arena;
    const Task *task = kit->task, *visible = visible_part(arena, task);
    const Example *examples;
    const Node *root;
    Nodes tests = {0};
    VEC_EACH (run, &task->runs)
        *(run->extra ? &kit->hidden_extra_points : &kit->hidden_points) +=
            run->hidden ? run->points : 0;
    if (!course_document(&root, arena, task->course,
                         arena_format(arena, "testcases/%s/tests.yaml", task->name), error) ||
        !plan_make(&kit->plan, runner, visible, error) ||
        !examples_make(&examples, kit->plan, error))
        return false;
    VEC_EACH (node, &root->items)
        if (!add_if_visible(&tests, kit, visible, examples, *node, error))
            return false;
    if (!tests.count)
        return fail_input(error,
                          "%s has no test that students can run%s%s; add a small visible one to "
                          "testcases/%s/tests.yaml",
                          task->name, kit->gaps.count ? ": " : "",
                          kit->gaps.count ? kit->gaps.items[0].reason : "", task->name);
    return draft_put_yaml(&kit->draft, kit_place(kit, "testcases", "tests.yaml"),
                          node_of_list(arena, tests), error);
}
