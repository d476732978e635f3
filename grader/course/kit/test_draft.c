#include "kit/test_draft.h"

#include "kit/nodes.h"
#include "kit/packing.h"

#define PUBLIC_SEED "1234567"

static const char *seeded(Arena *arena, const char *text) {
    const char *at = strstr(text, "{seed}");
    return at ? seeded(arena, arena_format(arena, "%.*s" PUBLIC_SEED "%s", (int)(at - text), text,
                                           at + strlen("{seed}")))
              : text;
}

Strings seeded_words(Arena *arena, const Strings *words) {
    Strings filled = {0};
    VEC_EACH (word, words)
        strings_add(arena, &filled, seeded(arena, *word));
    return filled;
}

const Node *seeded_node(Arena *arena, const Node *node) {
    Node *copy = arena_copy(arena, node, sizeof *node);
    copy->text = seeded(arena, node->text);
    copy->items = (Nodes){0};
    VEC_EACH (item, &node->items)
        *VEC_ADD(arena, &copy->items) = seeded_node(arena, *item);
    return copy;
}

// With placeholders unless it is `filled`.
static const char *name_for(const TestDraft *test, const Run *run, bool filled, const char *name) {
    static const char *const axes[] = {"ranks", "threads", "gpus"};
    Buf path = {0};
    buf_format(&path, "recorded-%zu/", test->kit->tests + 1);
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (node_get(test->node, axes[i]) && filled)
            buf_format(&path, "%s=%d/", axes[i], (int[]){run->ranks, run->threads, run->gpus}[i]);
        else if (node_get(test->node, axes[i]))
            buf_format(&path, "%s={%s}/", axes[i], axes[i]);
    }
    VEC_EACH (param, &run->params)
        buf_format(&path, filled ? "%s=%s/" : "%s={%s}/", param->name,
                   filled ? param->value : param->name);
    buf_add_text(&path, name);
    return buf_finish(&path, test->arena);
}

const char *test_draft_recorded_name(const TestDraft *test, const char *name) {
    return name_for(test, test->runs, false, name);
}

const char *test_draft_recorded_place(const TestDraft *test, size_t run, const char *name) {
    return kit_place(test->kit, "testcases", name_for(test, &test->runs[run], true, name));
}

void test_draft_set(TestDraft *test, const char *key, const Node *value) {
    test->node = node_with(test->arena, test->node, key, value);
}

bool test_draft_copy_given(const TestDraft *test, const char *path, Error *error) {
    const char *name = path + strlen(task_folder(test->arena, test->kit->task, "testcases")) + 1;
    const char *place = kit_place(test->kit, "testcases", name);
    return draft_find(&test->kit->draft, place) ||
           draft_copy(&test->kit->draft, place, path, error);
}
