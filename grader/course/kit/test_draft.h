// One visible test on its way into a kit, and the files that it brings. Private to this module.
#ifndef KIT_TEST_DRAFT_H
#define KIT_TEST_DRAFT_H

#include "course/document.h"
#include "kit/kit.h"
#include "trial/examples.h"

typedef struct {
    StudentKit *kit;
    Arena *arena;
    const Node *node;
    const Run *runs;
    const Example *examples;
    size_t count;
    const char *unjudged; // why it cannot pass in the kit, or NULL
} TestDraft;

// Copies with a public number for every {seed}: the course's own seeds stay secret.
Strings seeded_words(Arena *arena, const Strings *words);
const Node *seeded_node(Arena *arena, const Node *node);

// A recorded file's name in tests.yaml, with placeholders.
const char *test_draft_recorded_name(const TestDraft *test, const char *name);
// Its place in the kit, for the run with that number.
const char *test_draft_recorded_place(const TestDraft *test, size_t run, const char *name);
// A NULL `value` removes the key.
void test_draft_set(TestDraft *test, const char *key, const Node *value);
// Puts a file of testcases/TASK/ into the kit, once.
bool test_draft_copy_given(const TestDraft *test, const char *path, Error *error);

// kit_expectations.c: rewrites `expect`, and sets `unjudged` if an item had to be left out.
bool test_draft_add_expectations(TestDraft *test, Error *error);

#endif
