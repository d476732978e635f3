#include "course/document.h"

#include "sample.h"

static const Node *parse_bytes(Scratch *scratch, Bytes bytes) {
    const Node *root;
    assert_ok(document_parse(&root, &scratch->arena, bytes, "a.yaml", &scratch->error),
              &scratch->error);
    return root;
}

static const Node *parse(Scratch *scratch, const char *text) {
    return parse_bytes(scratch, bytes_of(text));
}

static void assert_refused(Scratch *scratch, Fault fault) {
    const Node *root;
    assert_false(
        document_parse(&root, &scratch->arena, bytes_of(fault.text), "a.yaml", &scratch->error));
    assert_fault(scratch, "a.yaml", &fault);
}

static void explains_bad_syntax(void **state) {
    static const Fault faults[] = {
        {"a: 1\nb: 2\na: 3", "3:1", "duplicate key \"a\"; it is already on line 1"},
        {"{\"a\": 1, \"a\": 2}", "1:10", "duplicate key"},
        {"a: \"\\d+\"", "1:5", "use single quotes"},
        {"a: \"\\0\"", "1:4", "NUL"},
        {"a:\n\tb: 1", "2:1", "spaces, not tabs"},
        {"a: 1\n\tb: 1", "2:1", "spaces, not tabs"},
        {"a: {ranks}.txt", "1:11", "placeholder needs quotes"},
        {"a: [in-{n}.txt]", "1:8", "placeholder needs quotes"},
        {"a: \u201ctext\u201d", "1:4", "curly quotes"},
        {"a: [\u2018x, y\u2019]", "1:5", "curly quotes"},
        {"a: \u2018sum: 5\u2019", "1:4", "curly quotes"},
        {"a: 'open\nb: 1\n", "1:4", "never closed"},
        {"a: [1, 2\nb: 1\n", "1:4", "bracket is not closed"},
        {"{\n\"a\": 1,\n\"b\": \"x\"\n\"c\": 2}", "4:1", "comma is missing"},
        {"a: 1\nb:2\nc: 3", "2:1", "space after the colon"},
        {"a: sum: 5", "1:7", "needs quotes"},
        {"a: [0-9]+", "1:9", "needs quotes"},
        {"a: [*.c]", "1:6", "needs quotes"},
        {"a: !bad", "1:4", "unknown tag"},
        {"a: *none", "1:4", "no anchor &none"},
        {"a: &loop [*loop]", "1:11", "no anchor &loop"},
        {"<<: 5", "1:5", "takes a mapping"},
        {"[1]: 5", "1:1", "a key must be text"},
        {"a: 1\n---\nb: 2", "2:1", "second YAML document"},
        {"```yaml\na: 1\n```", "1:1", "Markdown"},
        {"// note\na: 1", "2:2", "starts with #"},
        {"a: 1\nb: \u00e9\x1b", "2:5", "plain text"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        assert_refused(*state, faults[i]);
}

static void shows_the_line_and_a_caret(void **state) {
    Scratch *scratch = *state;
    const Node *root = parse(scratch, "# sample\n{caf\u00e9: 1, tolerence: \"\\e[2J\"}\n");
    assert_false(
        node_check_keys(root, (const char *[]){"caf\u00e9", "tolerance", NULL}, &scratch->error));
    assert_string_equal(error_text(&scratch->error),
                        "a.yaml:2:11: unknown key \"tolerence\"; did you mean \"tolerance\"?\n"
                        "    {caf\u00e9: 1, tolerence: \"\\e[2J\"}\n"
                        "              ^");
    bool flag;
    assert_false(node_bool(&flag, node_get(root, "tolerence"), &scratch->error));
    assert_contains(error_text(&scratch->error), "not \"\\x1b[2J\"");
}

static void reads_files_as_they_are_saved(void **state) {
#define SAVED(text)                                                                                \
    { text, sizeof(text) - 1 }
    static const Bytes files[] = {
        SAVED("\xef\xbb\xbf"
              "a: \xc3\xa9\n"),
        SAVED("# note\r\na: \xc3\xa9\r\n"),
        SAVED("# note\ra: \xc3\xa9\r"),
        SAVED("a: \xe9"),
        SAVED("\xff\xfe"
              "a\0:\0 \0\xe9\0\r\0\n\0"),
        SAVED("\xfe\xff\0a\0:\0 \0\xe9"),
        SAVED("---\na: \u00e9\n...\n---\n"),
        SAVED("b: 1\n\t\na: \u00e9\t\n"),
        SAVED("\u00a0\u00a0a:\u00a0\u00e9\n  b: 1"),
        SAVED("{\n\t\"b\":[\n\t\t1\n\t],\n\t\"a\":\t\"\\u00e9\"\n}"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(node_get(parse_bytes(*state, files[i]), "a")->text, "\u00e9");
    assert_string_equal(node_get(parse(*state, "{\"a\": \"\\ud83d\\ude00\\\\ud83d\"}"), "a")->text,
                        "\U0001f600\\ud83d");
    assert_string_equal(node_get(parse(*state, "a: 'x:\u00a0y'"), "a")->text, "x:\u00a0y");
}

static void merges_and_follows_aliases(void **state) {
    const Node *root = parse(*state, "p: &p {a: 1, b: 1}\nq: &q {b: 2, c: 2, d: &n 7}\n"
                                     "r: {a: 3, <<: [*p, *q], e: *n}");
    const Node *merged = node_get(root, "r");
    assert_int_equal(merged->items.count, 5);
    assert_string_equal(node_get(merged, "a")->text, "3");
    assert_string_equal(node_get(merged, "b")->text, "1");
    assert_string_equal(node_get(merged, "c")->text, "2");
    assert_string_equal(node_get(merged, "e")->text, "7");
    assert_string_equal(node_get(merged, "e")->name, "e");
}

static const char *repeated(Scratch *scratch, const char *start, const char *piece, size_t count) {
    Buf text = {0};
    buf_add_text(&text, start);
    while (count--)
        buf_add_text(&text, piece);
    return buf_finish(&text, &scratch->arena);
}

static void bounds_size_and_depth(void **state) {
    Scratch *scratch = *state;
    assert_refused(scratch, (Fault){repeated(scratch, "", "[", 100000), "1:33", "32 levels"});
    assert_refused(scratch, (Fault){repeated(scratch, "", "- 1\n", 5001), "5001:3", "5000 items"});
    SCOPED(buf_dispose) Buf doubling = {0};
    buf_add_text(&doubling, "- &a x\n");
    for (int i = 0; i < 60; i++)
        buf_add_text(&doubling, "- &a [*a, *a]\n");
    assert_refused(scratch, (Fault){buf_text(&doubling), "17:11", "aliases spelled out"});

    const Node *root;
    const char *path =
        scratch_write(scratch, "big.yaml", repeated(scratch, "", "# sample\n", 500000));
    assert_false(document_load(&root, &scratch->arena, path, "big.yaml", &scratch->error));
    assert_contains(error_text(&scratch->error), "larger than the limit");
}

static void reads_typed_fields(void **state) {
    Scratch *scratch = *state;
    Error *error = &scratch->error;
    const Node *root = parse(scratch, "{on: Yes, count: 2.0, time: 1.5min, size: 2 MiB, none: null,"
                                      " word: 'null', list: [007, 1e3, no, ~], line: a  b}");
    bool on = false;
    int count = 0, untouched = 5;
    double time = 0;
    size_t size = 0;
    Strings list = {0};
    assert_ok(node_bool(&on, node_get(root, "on"), error) &&
                  node_int(&count, node_get(root, "count"), 0, 9, error) &&
                  node_int(&untouched, node_get(root, "none"), 0, 9, error) &&
                  node_duration(&time, node_get(root, "time"), error) &&
                  node_size(&size, node_get(root, "size"), error) &&
                  node_strings(&list, &scratch->arena, node_get(root, "list"), error) &&
                  node_strings(&list, &scratch->arena, node_get(root, "word"), error) &&
                  node_words(&list, &scratch->arena, node_get(root, "line"), error),
              error);
    assert_true(on && count == 2 && untouched == 5 && time == 90 && size == 2 << 20);
    assert_string_equal(joined(scratch, &list), "007|1e3|no|~|null|a|b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(explains_bad_syntax),           SCRATCH_TEST(shows_the_line_and_a_caret),
        SCRATCH_TEST(reads_files_as_they_are_saved), SCRATCH_TEST(merges_and_follows_aliases),
        SCRATCH_TEST(bounds_size_and_depth),         SCRATCH_TEST(reads_typed_fields),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
