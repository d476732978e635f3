#include "fixture.h"

static const char *folder_found(Fixture *fixture) {
    assert_ready(fixture);
    return fixture->spliced.folder;
}

static Fixture *two_answers(void **state, const char *first, const char *second) {
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    put(fixture, first, "int first;");
    put(fixture, second, "int second;");
    return fixture;
}

static void finds_the_answer_at_any_depth_and_in_any_case(void **state) {
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    put(fixture, "HW 1/q3/Answer.C", "int x;");
    assert_string_equal(folder_found(fixture), "HW 1/q3");
    assert_string_equal(tree_paths(fixture), "HW 1/q3/answer.c");
    put(fixture, "other/answer.c", "int y;");
    assert_string_equal(folder_found(fixture), "other");
}

static void a_single_file_is_the_answer_whatever_its_name(void **state) {
    Fixture *fixture = fixture_new(state, "src/answer.c", NULL, NULL);
    put(fixture, "homework (3).txt", "int x;");
    fixture->snapshot.single_file = true;
    assert_ready(fixture);
    assert_string_equal(tree_text(fixture, "src/answer.c"), "int x;");
}

static void two_candidates_are_listed_and_staff_can_pick(void **state) {
    Fixture *fixture = two_answers(state, "a/answer.c", "b/answer.c");
    assert_refused(fixture, SPLICE_AMBIGUOUS,
                   "2 files could be answer.c:\n  a/answer.c\n  b/answer.c");
    fixture->within = "./b/";
    assert_string_equal(folder_found(fixture), "b");
    put(fixture, "a/final.c", "int last;");
    fixture->within = "a/final.c";
    assert_ready(fixture);
    assert_string_equal(tree_text(fixture, "a/answer.c"), "int last;");
    fixture->within = "c";
    assert_refused(fixture, SPLICE_MISSING, "looked for in c, but the hand-in has no such file");
}

static void safe_rules_narrow_the_candidates(void **state) {
    Fixture *fixture = two_answers(state, "repo/HW1/answer.c", "repo/hw2/answer.c");
    fixture->task.folder = "hw1";
    assert_string_equal(folder_found(fixture), "repo/HW1");
    assert_string_equal(folder_found(two_answers(state, ".history/answer.c", "x/answer.c")), "x");
    assert_string_equal(folder_found(two_answers(state, "build/answer.c", "x/answer.c")), "x");
    assert_string_equal(folder_found(two_answers(state, "Max_Pooling/answer.c", "x/answer.c")),
                        "Max_Pooling");

    fixture = two_answers(state, "max-pooling/answer.c", "x/answer.c");
    set_starter(fixture, "int  first;\r\n");
    assert_string_equal(folder_found(fixture), "x");
    put(fixture, "x/answer.c", " \n");
    assert_string_equal(folder_found(fixture), "max-pooling");

    fixture = two_answers(state, "a/copy/answer.c", "b/answer.c");
    put(fixture, "b/answer.c", "int first;");
    assert_string_equal(folder_found(fixture), "b");
}

static void further_submit_files_are_found_beside_the_first_then_elsewhere(void **state) {
    Fixture *fixture = two_answers(state, "a/answer.c", "b/answer.c");
    add_submit(fixture, "grid.h", NULL, NULL);
    put(fixture, "b/grid.h", "int beside;");
    put(fixture, "include/grid.h", "int far;");
    assert_string_equal(folder_found(fixture), "b");
    assert_string_equal(tree_text(fixture, "b/grid.h"), "int beside;");

    put(fixture, "a/answer.c", "int second;");
    put(fixture, "a/grid.h", "int other;");
    assert_refused(fixture, SPLICE_AMBIGUOUS, "a/answer.c");

    fixture = fixture_new(state, "answer.c", NULL, NULL);
    add_submit(fixture, "grid.h", NULL, NULL);
    put(fixture, "src/answer.c", "#include \"../include/grid.h\"\nint main(void) { return far; }");
    assert_refused(fixture, SPLICE_MISSING, "there is no grid.h");
    put(fixture, "include/grid.h", "int far;");
    assert_string_equal(build_and_run(fixture), "");
}

static void missing_says_what_comes_near(void **state) {
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    assert_refused(fixture, SPLICE_MISSING, "there is no answer.c in the hand-in. It is empty.");
    put(fixture, "notes\033[2J", "");
    assert_refused(fixture, SPLICE_MISSING, "It holds:\n  notes\\x1b[2J");
    put(fixture, "main.c", "");
    assert_refused(fixture, SPLICE_MISSING, "rename it:\n  main.c");
    put(fixture, "Answer.cpp", "");
    put(fixture, "answer.c.txt", "");
    put(fixture, "hw1.zip", "");
    assert_refused(fixture, SPLICE_MISSING, "rename it:\n  Answer.cpp\n  answer.c.txt\n");
    assert_refused(fixture, SPLICE_MISSING, "not opened; hand in their files:\n  hw1.zip");
}

static void what_is_no_file_is_named(void **state) {
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    put_special(fixture, "hw1", ENTRY_SUBMODULE);
    assert_refused(fixture, SPLICE_MISSING, "hw1 is a git submodule");
    put_special(fixture, "x/answer.c", ENTRY_BAD_LINK);
    assert_refused(fixture, SPLICE_MISSING, "x/answer.c is a link to /elsewhere");
    put_special(fixture, "x/answer.c", ENTRY_LFS_POINTER);
    assert_refused(fixture, SPLICE_MISSING, "x/answer.c is a Git LFS pointer");
    put_special(fixture, "x/answer.c", ENTRY_TOO_LARGE);
    assert_refused(fixture, SPLICE_MISSING, "x/answer.c is too large");

    put_special(fixture, "x/answer.c", ENTRY_BAD_LINK);
    put(fixture, "hw2/answer.c", "int x;");
    assert_string_equal(folder_found(fixture), "hw2");
    fixture->task.folder = "hw1";
    assert_refused(fixture, SPLICE_MISSING, "hw1 is a git submodule");
}

static void a_binary_is_no_answer(void **state) {
    static const char *const cases[][2] = {{"%PDF-1.7", "is a PDF document"},
                                           {"{\\rtf1\\ansi int x;}", "is a rich-text"},
                                           {"PK\3\4", "is a Word document"},
                                           {"\177ELF\2\1", "is a compiled program"}};
    Fixture *fixture = fixture_new(state, "answer.c", "int a;", "int b;");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put(fixture, "answer.c", cases[i][0]);
        assert_refused(fixture, SPLICE_COMPILE_ERROR, cases[i][1]);
    }
}

static const char *notebook(Fixture *fixture, const char *const *sources, const char *output) {
    Buf text = {0};
    buf_add_text(&text, "{\"cells\": [{\"cell_type\": \"markdown\", \"source\": \"%%cu\\nprose\"}");
    for (; *sources; sources++)
        buf_format(&text, ", {\"cell_type\": \"code\", \"source\": %s, \"outputs\": [\"%s\"]}",
                   *sources, output);
    buf_add_text(&text, "]}");
    return buf_finish(&text, fixture->arena);
}

static void a_notebooks_cell_is_the_answer(void **state) {
    const char *cells[] = {"\"!nvcc --version\"",
                           "[\"%%cuda -c \\\"-O2\\\"\\n\", \"int a;\\n\", \"oops b;\"]", NULL};
    Fixture *fixture = fixture_new(state, "answer.c", "int h;\n", "int main(void) {}\n");
    put(fixture, "lab.ipynb", notebook(fixture, cells, "first run"));
    put(fixture, ".ipynb_checkpoints/lab-checkpoint.ipynb",
        notebook(fixture, (const char *[]){"\"%%cu\\nold\"", NULL}, ""));
    assert_contains(build_and_run(fixture), "answer.c:3:1: error");
    Digest attempt = fixture->spliced.attempt;
    put(fixture, "lab.ipynb", notebook(fixture, cells, "second run"));
    assert_string_equal(spliced(fixture)->attempt.hex, attempt.hex);
    fixture->within = "lab.ipynb";
    assert_string_equal(spliced(fixture)->attempt.hex, attempt.hex);
}

static void cells_write_files_by_name(void **state) {
    const char *cells[] = {
        "\"%%writefile /content/grid.h\\nenum { N = 7 };\"",
        "\"%%cu\\nint main() { return 1; }\"",
        "\"%%writefile other.c\\nint other(void) { return 1; }\"",
        "\"%%writefile answer.c\\n#include \\\"grid.h\\\"\\n#include <stdio.h>\"",
        ("\"%%writefile -a answer.c\\nint other(void);\\nint main(void) { printf(\\\"%d %s:%d\\\", "
         "N + other(), __FILE__, __LINE__); }\""),
        NULL};
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    add_submit(fixture, "other.c", NULL, NULL);
    put(fixture, "lab.ipynb", notebook(fixture, cells, ""));
    assert_string_equal(build_and_run(fixture), "8 answer.c.cell6:3");
    assert_string_equal(sorted(fixture, &fixture->spliced.student_names),
                        "answer.c answer.c.cell6 grid.h other.c");
}

static void cells_in_doubt_are_listed(void **state) {
    const char *cells[] = {"\"%%cu\\nint a;\"", "\"%%writefile try.cu\\n\\nint b;\"", NULL};
    Fixture *fixture = fixture_new(state, "answer.cu", NULL, NULL);
    put(fixture, "lab.ipynb", notebook(fixture, cells, ""));
    assert_refused(
        fixture, SPLICE_AMBIGUOUS,
        "lab.ipynb, cell 2: %%cu | int a;\n  lab.ipynb, cell 3: %%writefile try.cu | int b;");
    put(fixture, "lab.ipynb", notebook(fixture, cells + 1, ""));
    assert_ready(fixture);
    put(fixture, "lab.ipynb", notebook(fixture, cells + 2, ""));
    assert_refused(fixture, SPLICE_MISSING, "begin the cell with `%%writefile answer.cu`");
    put(fixture, "lab.ipynb", "{\"cells\": [");
    assert_refused(fixture, SPLICE_MISSING, "lab.ipynb cannot be read as a notebook");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(finds_the_answer_at_any_depth_and_in_any_case),
        SCRATCH_TEST(a_single_file_is_the_answer_whatever_its_name),
        SCRATCH_TEST(two_candidates_are_listed_and_staff_can_pick),
        SCRATCH_TEST(safe_rules_narrow_the_candidates),
        SCRATCH_TEST(further_submit_files_are_found_beside_the_first_then_elsewhere),
        SCRATCH_TEST(missing_says_what_comes_near),
        SCRATCH_TEST(what_is_no_file_is_named),
        SCRATCH_TEST(a_binary_is_no_answer),
        SCRATCH_TEST(a_notebooks_cell_is_the_answer),
        SCRATCH_TEST(cells_write_files_by_name),
        SCRATCH_TEST(cells_in_doubt_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
