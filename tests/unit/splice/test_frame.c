#include "base/lexer.h"
#include "splice/frame.h"

#include "fixture.h"

#include <string.h>

typedef struct {
    const char *head, *answer, *foot;
} Sample;

#define INCLUDES "#include <stdio.h>\n#include <stdlib.h>\n"
#define SERIAL_BODY                                                                                \
    "(int n) {\n    int sum = 0;\n    for (int i = 0; i < n; i++)\n        sum += i;\n    return " \
    "sum;\n}\n"
#define CLOSED_HEAD INCLUDES "#define N 100\nstatic int serial" SERIAL_BODY
#define CLOSED_ANSWER "int solve(int n) {\n    return n * (n - 1) / 2;\n}\n"
#define CLOSED_FOOT                                                                                \
    "int main(void) {\n    printf(\"sum: %d %d\", solve(N), serial(N));\n    return 0;\n}\n"
#define OPEN_HEAD INCLUDES "int main(int argc, char **argv) {\n    int n = 12, sum = 0;\n"
#define OPEN_ANSWER "    for (int i = 0; i < n; i++) {\n        sum += i;\n    }\n"
#define OPEN_FOOT "    printf(\"%d\", sum);\n    return 0;\n}\n"

static const Sample SAMPLES[] = {
    {CLOSED_HEAD, CLOSED_ANSWER, CLOSED_FOOT},
    {OPEN_HEAD, OPEN_ANSWER, OPEN_FOOT},
    {OPEN_HEAD, OPEN_ANSWER, "}\n"},
    {INCLUDES, INCLUDES CLOSED_ANSWER, CLOSED_FOOT},
    {INCLUDES "void fill(int *a) {\n", "if (a) { *a = 1; }\n", "}\nint main(void) { fill(0); }\n"},
    {"#ifndef GRID_H\n#define GRID_H\n", "#ifdef X\nint x;\n#endif\n", "#endif\n"},
    {"static const int table[] = {\n", "1, 2, 3\n", "};\n"},
    {"namespace hw {\nstruct Grid { int n; };\n", "int size(Grid g) { return g.n; }\n", "}\n"},
};

static FrameCut cut_of(Arena *arena, const char *head, const char *file, const char *foot) {
    Frame frame = {{.name = "head.c", .text = bytes_of(head)},
                   {.name = "foot.c", .text = bytes_of(foot)}};
    return frame_cut(arena, &frame, &(Excerpt){.name = "answer.c", .text = bytes_of(file)}, true);
}

static const char *tokens_of(Arena *arena, Bytes text) {
    Buf tokens = {0};
    Lexer lexer = lexer_start(arena, text);
    for (Token token; lexer_next(&token, &lexer);)
        buf_format(&tokens, "%s ", token_text(arena, &token));
    return buf_finish(&tokens, arena);
}

static void check_cut(Arena *arena, Sample sample, const char *file) {
    FrameCut cut = cut_of(arena, sample.head, file, sample.foot);
    assert_string_equal(cut.edit ? cut.edit : "", "");
    assert_string_equal(tokens_of(arena, cut.answer.text),
                        tokens_of(arena, bytes_of(sample.answer)));
}

static size_t draw(uint32_t *seed, size_t count) {
    *seed = *seed * 1664525U + 1013904223U;
    return (*seed >> 16) % count;
}

static const char *reformatted(Arena *arena, const char *text, uint32_t *seed) {
    static const char *const gaps[] = {" ", "\t", " /* } */ ", " \\\n ", "\n", "\n\n  ", " // {\n"};
    enum { GAPS_WITHIN_A_LINE = 4 };
    Buf out = {0};
    Lexer lexer = lexer_start(arena, bytes_of(text));
    for (Token token; lexer_next(&token, &lexer);) {
        if (token.kind == TOKEN_DIRECTIVE || token.kind == TOKEN_DIRECTIVE_END)
            buf_add_char(&out, '\n');
        buf_add(&out, token.text);
        if (!token_is_among(&token, "( ) { } ; ,") || draw(seed, 2))
            buf_add_text(
                &out, gaps[draw(seed, lexer.in_directive ? GAPS_WITHIN_A_LINE : COUNT_OF(gaps))]);
    }
    return buf_finish(&out, arena);
}

static void any_layout_of_the_whole_file_gives_the_bare_answer(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 100 * COUNT_OF(SAMPLES); round++) {
        SCOPED(arena_dispose) Arena arena = {0};
        uint32_t seed = round;
        Sample sample = SAMPLES[round % COUNT_OF(SAMPLES)];
        const char *whole =
            arena_format(&arena, "// A name\n%s%s%s", sample.head, sample.answer, sample.foot);
        check_cut(&arena, sample, reformatted(&arena, whole, &seed));
        check_cut(&arena, sample, reformatted(&arena, sample.answer, &seed));
    }
}

static void the_head_or_the_foot_alone_is_cut_too(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    for (size_t i = 0; i < 3; i++) {
        Sample sample = SAMPLES[i];
        check_cut(arena, sample, arena_format(arena, "%s%s", sample.head, sample.answer));
        check_cut(arena, sample, arena_format(arena, "%s%s", sample.answer, sample.foot));
    }
}

static void a_formatter_may_sort_includes_and_split_strings(void **state) {
    Sample sample = {INCLUDES "vector<vector<int>> a;\n", "int b;", "int main() { puts(\"ab\"); }"};
    check_cut(&((Scratch *)*state)->arena, sample,
              "#include <stdlib.h>\n#include <stdio.h>\nvector<vector<int> > a; int b;\n"
              "int main() { puts(\"a\"\n\"b\"); }");
}

static void an_answer_that_resembles_the_scaffold_is_left_alone(void **state) {
    static const Sample samples[] = {
        {CLOSED_HEAD, INCLUDES "#define N 100\nstatic int parallel" SERIAL_BODY, CLOSED_FOOT},
        {CLOSED_HEAD, "static int serial(long n, int step) { return serial(n) * step; }",
         CLOSED_FOOT},
        {CLOSED_HEAD, "static int serial(int n);\n" CLOSED_ANSWER, CLOSED_FOOT},
        {CLOSED_HEAD, "namespace mine {\nstatic int serial" SERIAL_BODY "}", CLOSED_FOOT},
        {CLOSED_HEAD,
         "#ifdef ALONE\n" CLOSED_HEAD "#endif\n" CLOSED_ANSWER "#ifdef ALONE\n" CLOSED_FOOT
         "#endif\n",
         CLOSED_FOOT},
        {CLOSED_HEAD, CLOSED_ANSWER "/*\n" CLOSED_FOOT "*/", CLOSED_FOOT},
        {INCLUDES "int solve(int n);\n", INCLUDES CLOSED_ANSWER, CLOSED_FOOT},
        {INCLUDES "extern int rank;\nstruct Grid;\n", INCLUDES "int rank = 0;\nstruct Grid {};",
         CLOSED_FOOT},
        {INCLUDES "using namespace std;\nusing Real = double;",
         "#include <math.h>\n" INCLUDES "using namespace std;\nusing Real = double;", CLOSED_FOOT},
        {"template <class T> struct Box { T a; };\ntemplate <class T> T twice(T a) { return a + a; "
         "}",
         "template <> struct Box<int> { int a; };\ntemplate <> int twice<int>(int a) { return a + "
         "a; }",
         ""},
        {"struct A { int f(); }; struct B { int f(); };\nint A::f() { return 1; }",
         "int B::f() { return 1; }", ""},
        {OPEN_HEAD, "if (n) {\n" OPEN_FOOT, OPEN_FOOT},
        {"void f(int n) {\n" OPEN_ANSWER, OPEN_ANSWER "if (n) {} else if (sum) {}", "}"},
        {"template <int K> int f" SERIAL_BODY, "template <class T> int f" SERIAL_BODY, ""},
        {"namespace hw { int f" SERIAL_BODY "}", "namespace hw { int g" SERIAL_BODY "}", ""},
        {OPEN_HEAD, INCLUDES "{ int n = 12, sum = 0; }", "}"},
        {OPEN_HEAD, "#define EACH(i) for (int i = 0; i < n; i++) {\nEACH(i) sum += i; }", "}"},
        {OPEN_HEAD, "#ifdef A\n#else\nif (n) {\n#endif\nsum++; }", "}"},
        {OPEN_HEAD, "#ifdef A\nif (a) {\n#else\nif (b) {\n#endif\nreturn 0; }", "return 0; }"},
        {OPEN_HEAD, "if (n) { putchar('{'); puts(R\"(\n{)\"); }", "}"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        check_cut(&((Scratch *)*state)->arena, samples[i], samples[i].answer);
}

static const char *edit_message(Arena *arena, Sample sample, const char *old, const char *new) {
    const char *whole = arena_format(arena, "%s%s%s", sample.head, sample.answer, sample.foot);
    const char *at = strstr(whole, old);
    assert_non_null(at);
    const char *file =
        arena_format(arena, "%.*s%s%s", (int)(at - whole), whole, new, at + strlen(old));
    return cut_of(arena, sample.head, file, sample.foot).edit;
}

static void an_edit_is_shown_against_the_original(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    assert_contains(edit_message(arena, SAMPLES[1], "n = 12", "n = 13"),
                    "answer.c:4: this file holds the task's head, but it was edited:\n"
                    "  answer.c:4  int n = 13, sum = 0;\n"
                    "  head.c:4    int n = 12, sum = 0;\n");
    static const struct {
        size_t sample;
        const char *old, *new, *shown;
    } edits[] = {
        {0, "N 100", "N 10", "answer.c:3  #define N 10\n"},
        {0, "sum = 0", "sum = 1", "head.c:5    int sum = 0;"},
        {0, "#define", "#include <math.h>\n#define", "answer.c:3  #include <math.h>"},
        {0, "solve(N),", "4950,", "foot.c:2     printf"},
        {0, "return 0;\n}\n", "return 0;\n}\nint after;\n", "int after;"},
        {1, "int argc, char **argv", "void", "int main(void) {"},
        {1, "int main", "int helper(void) { return 1; }\nint main", "int helper"},
        {1, "sum = 0;", "sum = 0, extra;", "sum = 0, extra;"},
        {1, "\"%d\", sum", "\"66\"", "printf(\"66\");"},
        {2, "int main", "int run", "int run("},
        {4, "fill(0)", "fill(malloc(4))", "foot.c:2"},
        {6, "static const", "const", "const int table"},
        {7, "int n;", "long n;", "long n;"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++)
        assert_contains(edit_message(arena, SAMPLES[edits[i].sample], edits[i].old, edits[i].new),
                        edits[i].shown);
    Sample declares = {INCLUDES "#define N 100\n", CLOSED_ANSWER, CLOSED_FOOT};
    assert_contains(edit_message(arena, declares, "N 100", "N 1"), "#define N 1\n");
}

static void errors_fall_on_the_students_own_line(void **state) {
    Fixture *fixture = fixture_new(state, "answer.c", OPEN_HEAD, OPEN_FOOT);
    put(fixture, "answer.c", "/* a\n b */\n    sum = oops; // */ ?\?/ x\n");
    const char *log = build_and_run(fixture);
    assert_contains(log, "answer.c:3:11: error");
    assert_contains(log, "3 |     sum = oops;\n");
    put(fixture, "answer.c", "// A name\n" OPEN_HEAD "    sum = oops;\n" OPEN_FOOT);
    log = build_and_run(fixture);
    assert_contains(log, "answer.c:6:11: error");
    assert_contains(log, "6 |     sum = oops;\n");

    fixture = fixture_new(state, "answer.c", "int a;\nbad b;", "\n\nworse c;");
    put(fixture, "answer.c", "");
    log = build_and_run(fixture);
    assert_contains(log, "head.c:2:1: error");
    assert_contains(log, "foot.c:3:1: error");
}

static Bytes utf16(Arena *arena, const char *ascii) {
    size_t size = 2 + 2 * strlen(ascii);
    char *text = arena_alloc(arena, size);
    text[0] = '\xFF';
    text[1] = '\xFE';
    for (size_t i = 0; ascii[i]; i++)
        text[2 + 2 * i] = ascii[i];
    return (Bytes){text, size};
}

static void files_build_as_people_save_them(void **state) {
    static const char *const answers[] = {"\xEF\xBB\xBF#define A 7\r\nsum = A;\r\n",
                                          "// caf\xE9\rsum = 7; // last",
                                          "sum = 7; // C:\\",
                                          "sum = 7; \\",
                                          "sum = 7;\n\x1A",
                                          "sum = sizeof \"/*/*/\\\n*\";"};
    Fixture *fixture = fixture_new(state, "answer.c", "\xEF\xBB\xBF" OPEN_HEAD "// end", OPEN_FOOT);
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        put(fixture, "answer.c", answers[i]);
        assert_string_equal(in_tree(fixture, "gcc -w answer.c && ./a.out"), "7");
    }
    assert_string_equal(build_and_run(fixture), "7");
    put_bytes(fixture, "answer.c", utf16(fixture->arena, "#include \"a.h\"\r\nsum = A;"));
    put_bytes(fixture, "a.h", utf16(fixture->arena, "#define A 7\r\n"));
    assert_string_equal(build_and_run(fixture), "7");
}

static void what_would_swallow_the_foot_is_refused(void **state) {
    static const char *const cases[][2] = {
        {"int a;\n/* b\n", "answer.c:2: the comment that starts here is never closed"},
        {"\n\nputs(R\"x(a)\");", "answer.c:3: the raw string that starts here"},
        {"#if A\n#ifdef B\n#endif\n", "answer.c:1: this #if has no #endif"},
        {"\n#else\n", "answer.c:2: this #else has no #if"},
        {OPEN_HEAD "#if 0\n" OPEN_FOOT, "answer.c:5: this #if has no #endif"},
    };
    Fixture *fixture = fixture_new(state, "answer.c", OPEN_HEAD, OPEN_FOOT);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put(fixture, "answer.c", cases[i][0]);
        assert_refused(fixture, SPLICE_COMPILE_ERROR, cases[i][1]);
    }
}

static void likely_causes_get_a_hint(void **state) {
    static const char *const cases[][2] = {
        {"void f(void) {\n  if (a &&\n      b) {\n    g();\n  }\n  if (c) {\n    g();\n}\n",
         "answer.c:6: a { is never closed"},
        {"void f(void) {\n  if (c)\n    g();\n  }\n}\n", "answer.c:4: there is a } too many"},
        {"int a;\nint b = (1;\n", "answer.c:2: a ( is never closed"},
        {"// \xC2\xA0\nint\xC2\xA0x;", "answer.c:2: this line holds a no-break space"},
        {"char *a = \xE2\x80\x9Cx\xE2\x80\x9D;", "answer.c:1: this line holds a curly quote"},
        {CLOSED_HEAD "int solve(int n) {\n" CLOSED_FOOT, "answer.c:10: a { is never closed"},
        {"\nint main() { abort(); }", "answer.c:2: the task's foot.c defines main too"},
    };
    Fixture *fixture = fixture_new(state, "answer.c", CLOSED_HEAD, CLOSED_FOOT);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put(fixture, "answer.c", cases[i][0]);
        assert_ready(fixture);
        assert_contains(fixture->spliced.hint, cases[i][1]);
    }
    put(fixture, "answer.c", CLOSED_ANSWER "const char *quote = \"\xE2\x80\x9C{\";");
    assert_null(spliced(fixture)->hint);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(any_layout_of_the_whole_file_gives_the_bare_answer),
        SCRATCH_TEST(the_head_or_the_foot_alone_is_cut_too),
        SCRATCH_TEST(a_formatter_may_sort_includes_and_split_strings),
        SCRATCH_TEST(an_answer_that_resembles_the_scaffold_is_left_alone),
        SCRATCH_TEST(an_edit_is_shown_against_the_original),
        SCRATCH_TEST(errors_fall_on_the_students_own_line),
        SCRATCH_TEST(files_build_as_people_save_them),
        SCRATCH_TEST(what_would_swallow_the_foot_is_refused),
        SCRATCH_TEST(likely_causes_get_a_hint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
