// The visible tests, with what their generators and the reference made in place of those.
//
// A test is copied as it is written, and only what leads to a secret is replaced, so a key that
// this file does not know gets through unchanged.
#include "handout/kit.h"

#include "base/path.h"
#include "base/units.h"
#include "batch/examples.h"
#include "course/folder.h"
#include "handout/nodes.h"
#include "handout/parcel.h"

// For every {seed} of a recorded test: the course's own seeds stay secret.
#define PUBLIC_SEED "1234567"
#define MAX_RECORDED (32 * MIB)
enum { MAX_VALUE_IN_NAME = 100 };

// One test on its way into the kit.
typedef struct {
    StudentKit *kit;
    Arena *arena;
    const Node *node;
    const Run *runs;
    const Example *examples;
    size_t count;
    const char *unjudged; // why it cannot pass in the kit, or NULL
} Test;

static const char *seeded(Arena *arena, const char *text) {
    const char *at = strstr(text, "{seed}");
    return at ? seeded(arena, arena_format(arena, "%.*s" PUBLIC_SEED "%s", (int)(at - text), text,
                                           at + strlen("{seed}")))
              : text;
}

static Strings seeded_words(Arena *arena, const Strings *words) {
    Strings filled = {0};
    VEC_EACH (word, words)
        strings_add(arena, &filled, seeded(arena, *word));
    return filled;
}

static const Node *seeded_node(Arena *arena, const Node *node) {
    Node *copy = arena_copy(arena, node, sizeof *node);
    copy->text = seeded(arena, node->text);
    copy->items = (Nodes){0};
    VEC_EACH (item, &node->items)
        *VEC_ADD(arena, &copy->items) = seeded_node(arena, *item);
    return copy;
}

static const Task *visible_part(Arena *arena, const Task *task) {
    Task *visible = arena_copy(arena, task, sizeof *task);
    memset(&visible->runs, 0, sizeof visible->runs);
    VEC_EACH (run, &task->runs) {
        if (run->hidden)
            continue;
        Run *copy = VEC_ADD(arena, &visible->runs);
        *copy = *run;
        copy->args = seeded_words(arena, &run->args);
        if (run->generator) {
            TaskProgram *generator = arena_copy(arena, run->generator, sizeof *generator);
            generator->args = seeded_words(arena, &generator->args);
            copy->generator = generator;
        }
    }
    return visible;
}

// With placeholders if `run` is NULL.
static const char *recorded_name(const Test *test, const Run *run, const char *name) {
    static const char *const axes[] = {"ranks", "threads", "gpus"};
    Buf path = {0};
    buf_format(&path, "recorded-%zu/", test->kit->tests + 1);
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (node_get(test->node, axes[i]) && run)
            buf_format(&path, "%s=%d/", axes[i], (int[]){run->ranks, run->threads, run->gpus}[i]);
        else if (node_get(test->node, axes[i]))
            buf_format(&path, "%s={%s}/", axes[i], axes[i]);
    }
    VEC_EACH (param, &(run ? run : test->runs)->params)
        buf_format(&path, run ? "%s=%s/" : "%s={%s}/", param->name,
                   run ? param->value : param->name);
    buf_add_text(&path, name);
    return buf_finish(&path, test->arena);
}

static const char *recorded_place(const Test *test, size_t run, const char *name) {
    return kit_place(test->kit, "testcases", recorded_name(test, &test->runs[run], name));
}

static void set(Test *test, const char *key, const Node *value) {
    test->node = node_with(test->arena, test->node, key, value);
}

static const char *why_left_out(const Test *test) {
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

static bool copy_given(const Test *test, const char *path, Error *error) {
    const char *name = path + strlen(task_folder(test->arena, test->kit->task, "testcases")) + 1;
    const char *place = kit_place(test->kit, "testcases", name);
    return draft_find(&test->kit->draft, place) ||
           draft_copy(&test->kit->draft, place, path, error);
}

static bool add_given_inputs(const Test *test, Error *error) {
    for (const Run *run = test->runs; run < test->runs + test->count; run++) {
        if (run->input && !copy_given(test, run->input, error))
            return false;
        VEC_EACH (file, &run->files)
            if (!copy_given(test, file->path, error))
                return false;
    }
    return true;
}

static bool add_recorded_inputs(Test *test, Error *error) {
    Arena *arena = test->arena;
    Draft *draft = &test->kit->draft;
    bool has_files = false;
    for (size_t i = 0; i < test->count; i++)
        has_files = has_files || test->examples[i].files.count;
    for (size_t i = 0; i < test->count; i++) {
        const Example *example = &test->examples[i];
        if (has_files && !example->files.count)
            draft_put(draft, NULL, recorded_place(test, i, "files/.keep"), bytes_of(""));
        if (!draft_copy(draft, recorded_place(test, i, "input.txt"), example->input, error) ||
            !draft_copy_all(draft, recorded_place(test, i, "files"), &example->files, error))
            return false;
    }
    const Node *files =
        node_with(arena, NULL, "from", node_of_text(arena, recorded_name(test, NULL, "files")));
    set(test, "generate", NULL);
    set(test, "stdin", node_of_text(arena, recorded_name(test, NULL, "input.txt")));
    set(test, "files", has_files ? node_with(arena, files, "to", node_of_text(arena, ".")) : NULL);
    return true;
}

// One item under `expect`, which in each run is one expectation, or one for each rank.
typedef struct {
    const Node *node;
    size_t number;
    size_t single_before, each_before; // the earlier items of either kind
} Item;

static bool is_for_each_rank(const Node *item) {
    return node_get(item, "rank") && string_equal(node_get(item, "rank")->text, "each");
}

static size_t first_of(const Item *item, const Run *run) {
    return item->single_before + item->each_before * (size_t)run->ranks;
}

static size_t end_of(const Item *item, const Run *run) {
    return first_of(item, run) + (is_for_each_rank(item->node) ? (size_t)run->ranks : 1);
}

static const char *why_unjudged(const Test *test, const Item *item) {
    const Task *task = test->kit->task;
    for (size_t i = 0; i < test->count; i++) {
        const Run *run = &test->runs[i];
        for (size_t k = first_of(item, run); k < end_of(item, run); k++) {
            const Expectation *expectation = &run->expectations.items[k];
            bool is_public = false;
            VEC_EACH (file, &task->kit_checkers)
                is_public |= expectation->checker &&
                             string_equal(file->path, expectation->checker->source.path);
            if (expectation->checker && !is_public)
                return "its checker is not in the kit";
            if (expectation->origin == EXPECT_REFERENCE && expectation->kind == MATCH_TABLE &&
                bytes_contain(test->examples[i].answers[k], "{{"))
                return "what the reference prints cannot be written as a table";
        }
    }
    return NULL;
}

static const char *answer_name(const Test *test, const Item *item, const char *rank) {
    return is_for_each_rank(item->node)
               ? arena_format(test->arena, "expected-%zu-rank-%s.txt", item->number, rank)
               : arena_format(test->arena, "expected-%zu.txt", item->number);
}

static bool copy_checker(const Test *test, const TaskProgram *checker, Error *error) {
    VEC_EACH (header, &checker->includes)
        VEC_EACH (file, &test->kit->task->kit_checkers)
            if (string_equal(file->path, header->path) && !copy_given(test, file->path, error))
                return false;
    return copy_given(test, checker->source.path, error);
}

static bool add_answers(const Test *test, const Item *item, size_t index, Error *error) {
    Arena *arena = test->arena;
    const Run *run = &test->runs[index];
    const char *folder = task_folder(arena, test->kit->task, "testcases");
    for (size_t k = first_of(item, run); k < end_of(item, run); k++) {
        const Expectation *expectation = &run->expectations.items[k];
        const char *rank = arena_format(arena, "%zu", k - first_of(item, run));
        bool is_pattern = expectation->kind == MATCH_REGEX || expectation->kind == MATCH_NOT_REGEX;
        if (expectation->checker && !copy_checker(test, expectation->checker, error))
            return false;
        if (expectation_is_made(expectation))
            draft_put(&test->kit->draft, NULL,
                      recorded_place(test, index, answer_name(test, item, rank)),
                      test->examples[index].answers[k]);
        else if (expectation->source && !is_pattern &&
                 !copy_given(test, path_join(arena, folder, expectation->source), error))
            return false;
    }
    return true;
}

static const Node *rewritten(const Test *test, const Item *item) {
    Arena *arena = test->arena;
    const Expectation *first = &test->runs->expectations.items[first_of(item, test->runs)];
    const Node *node = item->node;
    if (first->checker && run_is_made(test->runs))
        node = node_with(arena, node, "checker", seeded_node(arena, node_get(node, "checker")));
    if (!expectation_is_made(first))
        return node;
    const char *key = first->checker ? "answer" : first->kind == MATCH_TABLE ? "table" : "text";
    const char *name = recorded_name(test, NULL, answer_name(test, item, "{rank}"));
    node = node_with(arena, node_with(arena, node, "generated", NULL), "reference", NULL);
    return node_with(arena, node, key, node_of_text(arena, name));
}

static bool add_expectations(Test *test, Error *error) {
    Nodes items = node_items(test->arena, node_get(test->node, "expect")), kept = {0};
    Item item = {0};
    VEC_EACH (node, &items) {
        item.node = *node;
        item.number++;
        const char *why = why_unjudged(test, &item);
        for (size_t i = 0; !why && i < test->count; i++)
            if (!add_answers(test, &item, i, error))
                return false;
        if (why)
            test->unjudged = why;
        else
            *VEC_ADD(test->arena, &kept) = rewritten(test, &item);
        ++*(is_for_each_rank(*node) ? &item.each_before : &item.single_before);
    }
    if (items.count)
        set(test, "expect", node_of_list(test->arena, kept));
    return true;
}

static void add_gap(const Test *test, const char *reason, bool runs) {
    *VEC_ADD(test->arena, &test->kit->gaps) =
        (Gap){test->runs->test, reason, test->runs->points * (double)test->count, runs};
}

static bool add_test(Nodes *tests, Test *test, Error *error) {
    const char *why = why_left_out(test);
    if (why) {
        add_gap(test, why, false);
        return true;
    }
    if (run_is_made(test->runs) && node_get(test->node, "args"))
        set(test, "args", seeded_node(test->arena, node_get(test->node, "args")));
    // A student has one machine.
    set(test, "nodes", NULL);
    if (test->runs->speed && speed_needs_reference(test->runs->speed->by)) {
        set(test, "speed", NULL);
        test->unjudged = "its speed is measured against the reference, which is not in the kit";
    }
    if (!(test->runs->generator ? add_recorded_inputs(test, error)
                                : add_given_inputs(test, error)) ||
        !add_expectations(test, error))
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
    Test test = {.kit = kit, .arena = kit->draft.arena, .node = node};
    for (size_t i = 0; i < visible->runs.count; i++) {
        if (string_equal(visible->runs.items[i].test, node_get(node, "name")->text) &&
            !test.count++) {
            test.runs = &visible->runs.items[i];
            test.examples = &examples[i];
        }
    }
    return !test.runs || add_test(tests, &test, error);
}

bool kit_add_tests(StudentKit *kit, Workshop *workshop, Error *error) {
    Arena *arena = kit->draft.arena;
    const Task *task = kit->task, *visible = visible_part(arena, task);
    const Example *examples;
    const Node *root;
    Nodes tests = {0};
    VEC_EACH (run, &task->runs)
        kit->hidden_points += run->hidden ? run->points : 0;
    if (!course_document(&root, arena, task->course,
                         arena_format(arena, "testcases/%s/tests.yaml", task->name), error) ||
        !plan_make(&kit->plan, workshop, visible, error) ||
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
