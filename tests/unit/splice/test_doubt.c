#include "fixture.h"

#define STARTER "int twice(int n) { return 0; }\n"
#define WORK "int twice(int n) { return 2 * n; }\n"

// `paths` has "|" between them. Each file gets work of its own.
static Fixture *holding(void **state, const char *paths) {
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    Strings list = {0};
    set_starter(fixture, STARTER);
    strings_split(fixture->arena, &list, paths, "|");
    VEC_EACH (path, &list)
        put(fixture, *path, arena_format(fixture->arena, WORK "// %s\n", *path));
    return fixture;
}

static Fixture *with_starter(Fixture *fixture, const char *path) {
    put(fixture, path, "int twice(int n)\r\n{ return 0; }");
    return fixture;
}

static Footprint *add_task(Fixture *fixture, const char *name, const char *answer) {
    Arena *arena = fixture->arena;
    Course *course = (Course *)fixture->task.course;
    if (!course) {
        fixture->task.course = course = arena_alloc(arena, sizeof *course);
        course->root = fixture->scratch->folder;
        scratch_write(fixture->scratch, "scaffolds/max-pooling/main.c", "int main(void) {}");
        *VEC_ADD(arena, &course->footprints) = (Footprint){"max-pooling", .repo = ""};
    }
    Footprint *print = VEC_ADD(arena, &course->footprints);
    *print = (Footprint){name, .repo = ""};
    strings_add(arena, &print->answers, answer);
    return print;
}

// "STATUS paths | doubt", with "starter" for the status where that was found.
static const char *account(Fixture *fixture) {
    static const char *const statuses[] = {"ready", "missing", "ambiguous", "error", "violation"};
    const Spliced *result = spliced(fixture);
    return arena_format(
        fixture->arena, "%s %s | %s", result->is_starter ? "starter" : statuses[result->status],
        sorted(fixture, &result->paths), result->doubt ? result->doubt : "no doubt");
}

static void the_one_file_that_could_be_meant_is_graded(void **state) {
    static const char *const names[] = {"lab1.c", "src/answer.c.txt", "my answer (1).cpp",
                                        "code.txt"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Fixture *fixture = holding(state, names[i]);
        put(fixture, "README.md", WORK);
        put(fixture, "Makefile", "all: ; ${CC} x.c");
        put(fixture, "grid.h", "int grid;");
        assert_string_equal(account(fixture),
                            arena_format(fixture->arena, "ready %s | no doubt", names[i]));
        assert_string_equal(fixture->spliced.remark,
                            arena_format(fixture->arena, "%s was graded as answer.c.", names[i]));
    }
    Fixture *fixture = holding(state, "Answer.c|answer (1).c");
    assert_string_equal(account(fixture), "ready Answer.c | no doubt");
    assert_null(fixture->spliced.remark);
}

static void renaming_the_file_is_no_new_attempt(void **state) {
    Fixture *named = holding(state, ""), *guessed = holding(state, "");
    put(named, "answer.c", WORK);
    put(guessed, "lab1.c", WORK);
    assert_string_equal(spliced(named)->attempt.hex, spliced(guessed)->attempt.hex);
}

static void a_copy_of_the_answer_wins_over_the_starter(void **state) {
    Fixture *fixture = with_starter(holding(state, "answer (1).c"), "answer.c");
    assert_string_equal(account(fixture), "ready answer (1).c | no doubt");
    put(fixture, "answer.c", "");
    assert_string_equal(account(fixture), "ready answer (1).c | no doubt");
    assert_string_equal(account(with_starter(holding(state, "starter.c"), "answer.c")),
                        "ready starter.c | no doubt");
    fixture->within = "answer.c";
    assert_string_equal(account(fixture), "starter answer.c | no doubt");
}

static void the_starter_alone_is_graded_and_called_so(void **state) {
    Fixture *fixture =
        with_starter(holding(state, "README.md|answer.pdf|.history/answer_1.c"), "answer.c");
    with_starter(fixture, "starter.c");
    put(fixture, "answer", "\177ELF");
    put(fixture, "todo.txt", "start early");
    assert_string_equal(account(fixture), "starter answer.c | no doubt");
    assert_string_equal(fixture->spliced.remark, "The untouched starter was graded.");
    add_task(fixture, "scan", "scan.c");
    put(fixture, "main.c", "int main(void)\n{}");
    assert_string_equal(account(fixture), "starter answer.c | no doubt");
    put(fixture, "main.c", WORK);
    assert_string_equal(account(fixture), "starter answer.c | main.c could be the work");
}

static void work_in_a_further_file_is_not_the_starter(void **state) {
    Fixture *fixture = with_starter(holding(state, "kernel.c"), "answer.c");
    strings_add(fixture->arena, &fixture->task.also, "*.c");
    assert_string_equal(account(fixture), "ready answer.c kernel.c | no doubt");
    assert_null(fixture->spliced.remark);
}

static void what_cannot_be_chosen_or_read_is_a_doubt(void **state) {
    static const char *const cases[][2] = {
        {"a.cpp|b.cpp", "a.cpp or b.cpp"},
        {"answer (1).c|answer (2).c", "answer (1).c or answer (2).c"},
        {"a.c|b.c|c.c|d.c|e.c|f.c|g.c", "a.c, b.c, c.c, d.c, e.c or 2 more"},
        {"work.zip", "work.zip (an archive that was not opened)"},
        {"answer.docx|report.docx", "answer.docx"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Fixture *fixture = holding(state, cases[i][0]);
        const char *doubt = arena_format(fixture->arena, "%s could be the work", cases[i][1]);
        assert_string_equal(account(fixture), arena_format(fixture->arena, "missing  | %s", doubt));
        assert_string_equal(account(with_starter(fixture, "answer.c")),
                            arena_format(fixture->arena, "starter answer.c | %s", doubt));
        assert_false(fixture->spliced.outside_folder);
    }
    Fixture *fixture = with_starter(holding(state, ""), "answer.c");
    put_special(fixture, "work", ENTRY_SUBMODULE);
    assert_string_equal(account(fixture),
                        "starter answer.c | work (a submodule) could be the work");
    assert_string_equal(account(with_starter(holding(state, "test_answer.c"), "answer.c")),
                        "starter answer.c | test_answer.c could be the work");
    fixture = holding(state, "");
    assert_string_equal(account(fixture), "missing  | no doubt");
    put_special(fixture, "answer.c", ENTRY_LFS_POINTER);
    assert_string_equal(account(fixture),
                        "missing answer.c | answer.c (a Git LFS pointer) could be the work");
    put(fixture, "answer.c", "%PDF-1.7");
    assert_string_equal(account(fixture), "error answer.c | answer.c could be the work");
    assert_string_equal(account(holding(state, "a/answer.c|b/answer.c")),
                        "ambiguous a/answer.c b/answer.c | no doubt");
}

static void half_a_hand_in_is_not_nothing(void **state) {
    Fixture *fixture = holding(state, "answer.c");
    add_submit(fixture, "grid.h", NULL, NULL);
    assert_string_equal(account(fixture), "missing answer.c | answer.c could be the work");
    put(fixture, "grid (1).h", "int grid;");
    assert_string_equal(account(fixture), "ready answer.c grid (1).h | no doubt");
    put(fixture, "grid.h", "");
    assert_string_equal(account(fixture), "ready answer.c grid.h | grid (1).h could be the work");
}

static void an_answer_outside_the_folder_is_a_doubt_of_its_own(void **state) {
    Fixture *fixture = holding(state, "hw1/answer.c");
    fixture->within = "hw01";
    assert_string_equal(account(fixture), "missing hw1/answer.c | hw1/answer.c could be the work, "
                                          "outside the folder hw01");
    assert_true(fixture->spliced.outside_folder);
    assert_contains(account(with_starter(fixture, "hw01/answer.c")),
                    "starter hw01/answer.c | hw1/");
    assert_true(fixture->spliced.outside_folder);
    put(with_starter(fixture, "hw1/answer.c"), "lectures/demo.c", WORK);
    assert_string_equal(account(fixture), "starter hw01/answer.c | no doubt");
    assert_false(fixture->spliced.outside_folder);

    fixture = holding(state, "HW1/answer.c");
    fixture->within = "hw1";
    assert_contains(account(fixture), "| HW1/answer.c could be the work");
    assert_false(fixture->spliced.outside_folder);
}

static void another_tasks_work_is_neither_graded_nor_a_doubt(void **state) {
    static const char *const theirs[] = {
        "hw1/answer.c|hw1/try.c",   "HW 01/src/answer.c", "hw1/lab.ipynb", "hw1.zip", "hw1.c",
        "scan.c|scan (1).c|util.c", "labs/two/mine.c"};
    for (size_t i = 0; i < COUNT_OF(theirs); i++) {
        Fixture *fixture = holding(state, theirs[i]);
        add_task(fixture, "hw1", "answer.c");
        Footprint *other = add_task(fixture, "prefix-sum", "scan.c");
        strings_add(fixture->arena, &other->companions, "*.c");
        strings_add(fixture->arena, &other->folders, "labs/two");
        assert_int_equal(spliced(fixture)->status, SPLICE_MISSING);
        assert_null(fixture->spliced.doubt);
        assert_contains(fixture->spliced.message, "These belong to other tasks");
        assert_contains(fixture->spliced.foreign, "named for another task");
        assert_string_equal(account(with_starter(fixture, "answer.c")),
                            "starter answer.c | no doubt");
        fixture->within = "max-pooling";
        assert_null(spliced(fixture)->doubt);
    }
}

static void what_may_be_this_tasks_among_others_is_not_lost(void **state) {
    Fixture *fixture = holding(state, "hw1/answer.c|mine.c");
    Footprint *other = add_task(fixture, "hw1", "answer.c");
    assert_contains(account(fixture), "missing hw1/answer.c | mine.c could be the work");
    fixture->within = "hw1";
    assert_string_equal(account(fixture), "ready hw1/answer.c | no doubt");
    fixture->within = NULL;
    fixture->task.folder = "hw1";
    assert_string_equal(account(fixture), "ready hw1/answer.c | no doubt");
    fixture->task.folder = NULL;
    other->repo = "https://git.example.org/hw1-{id}";
    assert_string_equal(account(fixture), "ready hw1/answer.c | no doubt");

    fixture = holding(state, "scan/answer.c");
    add_task(fixture, "scan", "scan.c");
    assert_string_equal(account(fixture), "ready scan/answer.c | no doubt");
    fixture = holding(state, "max-pooling/scan.c");
    add_task(fixture, "scan", "scan.c");
    assert_string_equal(account(fixture), "missing  | max-pooling/scan.c could be the work");
}

static void paths_name_the_headers_and_the_notebook(void **state) {
    Fixture *fixture = holding(state, "q/unused.h|inc/k.h|README.md");
    put(fixture, "q/answer.c", "#include \"../inc/k.h\"\n#error\n#line 1");
    assert_string_equal(account(fixture), "violation inc/k.h q/answer.c | no doubt");
    fixture = holding(state, "");
    put(fixture, "lab.ipynb",
        "{\"cells\": [{\"cell_type\": \"code\", \"source\": \"%%cu\\nint a;\"}]}");
    assert_string_equal(account(fixture), "ready lab.ipynb | no doubt");
    assert_null(fixture->spliced.remark);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_one_file_that_could_be_meant_is_graded),
        SCRATCH_TEST(renaming_the_file_is_no_new_attempt),
        SCRATCH_TEST(a_copy_of_the_answer_wins_over_the_starter),
        SCRATCH_TEST(the_starter_alone_is_graded_and_called_so),
        SCRATCH_TEST(work_in_a_further_file_is_not_the_starter),
        SCRATCH_TEST(what_cannot_be_chosen_or_read_is_a_doubt),
        SCRATCH_TEST(half_a_hand_in_is_not_nothing),
        SCRATCH_TEST(an_answer_outside_the_folder_is_a_doubt_of_its_own),
        SCRATCH_TEST(another_tasks_work_is_neither_graded_nor_a_doubt),
        SCRATCH_TEST(what_may_be_this_tasks_among_others_is_not_lost),
        SCRATCH_TEST(paths_name_the_headers_and_the_notebook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
