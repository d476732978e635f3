#include "author/marks.h"
#include "author/starter.h"

#include "check.h"

static void test_spellings_of_marks(void **state) {
    static const char *const pairs[][2] = {
        {"// BEGIN STUDENT", "// END STUDENT"},
        {"/* begin student */", "/* end student */"},
        {"\t//BEGIN_STUDENT_CODE  ", "//END_STUDENT_CODE"},
        {"// ---- Student's part begins ----", "/** END OF STUDENT PART **/"},
        {"// BEGIN SOLUTION: add them up", "// END SOLUTION (thank you)"},
        {"// your code starts here", "// your code ends here"},
        {"\u00a0// BEGIN\u00a0STUDENT", "// >>> END-STUDENT <<<"},
    };
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Cut cut;
        const char *text =
            arena_format(&scratch->arena, "// Each student starts here.\n%s\nf(); // end\n%s\nlast",
                         pairs[i][0], pairs[i][1]);
        assert_ok(cut_at_marks(&cut, &scratch->arena, text, "a.c", &scratch->error),
                  &scratch->error);
        assert_string_equal(cut.head, "// Each student starts here.\n");
        assert_string_equal(cut.answer, "f(); // end\n");
        assert_string_equal(cut.foot, "last\n");
    }
}

#define BEGIN "// BEGIN STUDENT\n"
#define END "// END STUDENT\n"

static void test_faults_name_their_line(void **state) {
    static const char *const cases[][2] = {
        {"", "a.c is empty"},
        {"a;\n" BEGIN "b;\n", "a.c:2: this mark has no `// END"},
        {"a;\n" END, "a.c:2: this mark has no `// BEGIN"},
        {END "a;\n" BEGIN, "a.c:1: END comes before BEGIN (line 3)"},
        {BEGIN "a;\n" END BEGIN "b;\n" END, "a.c:4: a second BEGIN mark (the first is at line 1)"},
        {BEGIN "a;\n" END END, "a.c:4: a second END"},
        {BEGIN "} " END, "a.c:2: a mark must be a whole comment"},
        {"/* BEGIN STUDENT\n*/\n", "a.c:1: a mark must be a whole comment"},
        {BEGIN "// nothing\n" END, "a.c:1: there is no code"},
        {"{\n" BEGIN "} {\n" END, "a.c:2: the marks cross a pair of brackets"},
        {BEGIN "#if A\n" END "#endif\n", "a.c:1: the marks cross an #if"},
    };
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Cut cut;
        assert_false(cut_at_marks(&cut, &scratch->arena, cases[i][0], "a.c", &scratch->error));
        assert_contains(error_text(&scratch->error), cases[i][1]);
    }
}

#define PROMPT " {\n    // Your code here.\n"

static void test_starter_shows_only_what_the_scaffold_calls(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Cut cut = {"",
               "#define SECRET 3\nint table[] = {1, 2};\nstatic int trick(int n) { return n; }\n"
               "// secret\nstatic struct pair split(int n) { return trick(n); }\n"
               "double *scale(double *v) { return v; }\nvoid show(void)\n{ if (1) {} }\n",
               "int main() { split(1); scale(table); show(); } // trick\n", "", false};
    assert_string_equal(starter_for(arena, &cut, true),
                        "static struct pair split(int n)" PROMPT
                        "    return (struct pair){0};\n}\n\n"
                        "double *scale(double *v)" PROMPT "    return 0;\n}\n\n"
                        "void show(void)" PROMPT "}\n");
    cut = (Cut){"", "template <class T> std::vector<T> all(T n) { return {n}; }\n", "all(1)", "",
                false};
    assert_string_equal(starter_for(arena, &cut, false),
                        "template <class T> std::vector<T> all(T n)" PROMPT "    return {};\n}\n");
    cut = (Cut){"int main() { if (a) for (;;) {\n",
                "if (a) { b(); } else if (c(a)) { b(); }\nwhile (a) for (;;) { b(); }\n", "}}",
                "  ", false};
    assert_string_equal(starter_for(arena, &cut, true), "  // Your code here.\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_spellings_of_marks),
        SCRATCH_TEST(test_faults_name_their_line),
        SCRATCH_TEST(test_starter_shows_only_what_the_scaffold_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
