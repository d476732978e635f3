// What a test in a kit expects: recorded files in place of the reference and the generator.
#include "kit/test_draft.h"

#include "base/path.h"
#include "kit/nodes.h"
#include "kit/packing.h"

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

static const char *why_unjudged(const TestDraft *test, const Item *item) {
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

static const char *answer_name(const TestDraft *test, const Item *item, const char *rank) {
    return is_for_each_rank(item->node)
               ? arena_format(test->arena, "expected-%zu-rank-%s.txt", item->number, rank)
               : arena_format(test->arena, "expected-%zu.txt", item->number);
}

static bool copy_checker(const TestDraft *test, const TaskProgram *checker, Error *error) {
    VEC_EACH (header, &checker->includes)
        VEC_EACH (file, &test->kit->task->kit_checkers)
            if (string_equal(file->path, header->path) &&
                !test_draft_copy_given(test, file->path, error))
                return false;
    return test_draft_copy_given(test, checker->source.path, error);
}

static bool add_answers(const TestDraft *test, const Item *item, size_t index, Error *error) {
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
                      test_draft_recorded_place(test, index, answer_name(test, item, rank)),
                      test->examples[index].answers[k]);
        else if (expectation->source && !is_pattern &&
                 !test_draft_copy_given(test, path_join(arena, folder, expectation->source), error))
            return false;
    }
    return true;
}

static const Node *rewritten(const TestDraft *test, const Item *item) {
    Arena *arena = test->arena;
    const Expectation *first = &test->runs->expectations.items[first_of(item, test->runs)];
    const Node *node = item->node;
    if (first->checker && run_is_made(test->runs))
        node = node_with(arena, node, "checker", seeded_node(arena, node_get(node, "checker")));
    if (!expectation_is_made(first))
        return node;
    const char *key = first->checker ? "answer" : first->kind == MATCH_TABLE ? "table" : "text";
    const char *name = test_draft_recorded_name(test, answer_name(test, item, "{rank}"));
    node = node_with(arena, node_with(arena, node, "generated", NULL), "reference", NULL);
    return node_with(arena, node, key, node_of_text(arena, name));
}

bool test_draft_add_expectations(TestDraft *test, Error *error) {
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
        test_draft_set(test, "expect", node_of_list(test->arena, kept));
    return true;
}
