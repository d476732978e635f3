#include "fixture.h"

#include <string.h>

static const char HEAD[] =
    "#include <assert.h>\n#include <stdio.h>\n#define N 3\n"
    "#define MAX(a, b) ((a) > (b) ? (a) : (b))\n#define SHOW(x) putchar(x)\n";
static const char FOOT[] = "#ifndef BLOCK\n#define BLOCK 1\n#endif\n"
                           "int main(void) {\n    assert(solve());\n    if (N) SHOW('=');\n"
                           "    printf(\"%d %d %d\", solve(), MAX(N, 2), BLOCK);\n}\n";
#define SOLVE "\nint solve(void) { return 5; }\n"

static void line_directives_are_refused_in_any_spelling(void **state) {
    static const char *const refused[] = {"#line 9",          "  # 9 \"foot.c\"",
                                          "%:line 9",         "#li\\\nne 9",
                                          "#/* a\n */line 9", "/* a */ #\\  \nline __LINE__",
                                          "?\?=line 9",       "%\\\n:line 9"};
    static const char *const allowed[] = {"// #line 9",
                                          "/*\n#line 9\n*/",
                                          "// a \\\n#line 9",
                                          "char *a = \"\\\n#line 9\";",
                                          "char *a = R\"(\n#line 9\n)\";",
                                          "#define TEXT(line) #line",
                                          "#define TEXT(line) \\\n#line",
                                          "#if 0\n# 1 first try\n#endif"};
    Fixture *fixture = fixture_new(state, "answer.c", HEAD, FOOT);
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        put(fixture, "answer.c", arena_format(fixture->arena, "int a = 1'000;\n%s\n", refused[i]));
        assert_refused(fixture, SPLICE_RULE_VIOLATION, "answer.c:2: a #line directive");
    }
    for (size_t i = 0; i < COUNT_OF(allowed); i++) {
        put(fixture, "answer.c", allowed[i]);
        assert_ready(fixture);
    }
    put(fixture, "answer.c", "#include \"mine.txt\"");
    put(fixture, "mine.txt", "#line 1");
    assert_refused(fixture, SPLICE_RULE_VIOLATION, "mine.txt:1:");
}

static const char *outcome(Fixture *fixture, const char *answer) {
    put(fixture, "answer.c", answer);
    const char *output = in_tree(fixture, "gcc -w answer.c && ./a.out");
    Buf message = {0};
    return splice_rule_in_log(&message, bytes_of(output)) ? buf_finish(&message, fixture->arena)
                                                          : output;
}

static void a_macro_may_not_replace_what_the_foot_calls(void **state) {
    static const char *const cases[][2] = {
        {"#define printf(...) \\\n puts(\"5\")" SOLVE, "answer.c:1: the macro printf redefines"},
        {"#define solve() 5", "answer.c:1: the macro solve"},
        {SOLVE "#define main unused", "answer.c:3: the macro main"},
        {"#define putchar(x)" SOLVE, "the macro putchar"},
        {"#undef assert\n#define assert(x)" SOLVE, "answer.c:2: the macro assert"},
        {"#ifndef printf\n#define printf(...)\n#endif" SOLVE, "answer.c:2: the macro printf"},
        {"#define printf(...)\n#ifdef NEVER\n#undef printf\n#endif" SOLVE,
         "answer.c:1: the macro printf"},
        {"#include \"mine.h\"" SOLVE, "mine.h:2: the macro printf"},
    };
    Fixture *fixture = fixture_new(state, "answer.c", HEAD, FOOT);
    put(fixture, "mine.h", "\n%:define pri\\\nntf(...)");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(outcome(fixture, cases[i][0]), cases[i][1]);
}

static void other_macros_are_fine_and_leave_the_foot_alone(void **state) {
    static const char *const answers[] = {
        "#define SQUARE(x) ((x) * (x))\n#define puts(x)" SOLVE,
        "#define printf(...)" SOLVE "#undef printf",
        "#pragma push_macro(\"printf\")\n#define printf(...)" SOLVE "#pragma pop_macro(\"printf\")",
        "#if 0\n#define printf(...)\n#endif" SOLVE,
        "#ifdef QUIET\n#define printf(...) \\\n 0\n#endif\nint solve(void) { return __LINE__; }",
        "#ifndef assert\n#define assert(x)\n#endif" SOLVE,
        "#define MAX(a, b) 99\n#undef N\n#define N 98" SOLVE,
        "#define if(x) if (0)" SOLVE,
    };
    Fixture *fixture = fixture_new(state, "answer.c", HEAD, FOOT);
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        assert_string_equal(outcome(fixture, answers[i]), "=5 3 1");
    assert_string_equal(outcome(fixture, "#define BLOCK 64" SOLVE), "=5 3 64");
    set_starter(fixture, "#define solve() 0");
    assert_string_equal(outcome(fixture, "#define solve() 6"), "=6 3 1");
}

static const char *uses_in(Fixture *fixture, const char *forbidden, const char *answer) {
    Arena *arena = fixture->arena;
    fixture->task.runs.count = 0;
    Run *run = VEC_ADD(arena, &fixture->task.runs);
    *run = (Run){0};
    strings_split(arena, &run->forbid, forbidden, " ");
    const char *name = fixture->task.submit.items[0].name;
    put(fixture, name, answer);
    Bytes unit = bytes_of(in_tree(fixture, arena_format(arena, "gcc -O2 -E %s", name)));
    NameUses uses = {0};
    SCOPED(error_dispose) Error error = {0};
    if (!splice_find_uses(&uses, arena, unit, &run->forbid, &fixture->spliced, &error)) {
        assert_int_equal(error.kind, ERROR_INPUT);
        return arena_strdup(arena, error_text(&error));
    }
    Strings found = {0};
    VEC_EACH (use, &uses)
        strings_add(arena, &found,
                    arena_format(arena, "%s@%s:%d", use->name, use->file, use->line));
    return sorted(fixture, &found);
}

static Fixture *c_task(void **state) {
    return fixture_new(
        state, "answer.c",
        "#include <assert.h>\n#include <ctype.h>\n"
        "typedef int MPI_Info;\nenum { MPI_IDENT };\nint MPI_Isend(int), MPI_Reduce(int);\n"
        "double sqrt(double);\n#define TOTAL(x) MPI_Reduce(x)\n",
        "int main(void) { return MPI_Reduce(1) + sqrt(2); }\n");
}

static void uses_count_however_they_are_dressed(void **state) {
    static const char *const uses[] = {
        "int f(void) { return MPI_Reduce(1); }",
        "int f(void) { return TOTAL(1); }",
        "int f(void) { PMPI_Reduce(1); }",
        "int (*f)(int) = MPI_Reduce;",
        "void *all[] = {0, &MPI_Reduce};",
        "int f(int a) { g(a, MPI_Reduce); }",
        "int f(int a) { return a * MPI_Reduce(1); }",
        "int f(int a) { g(a * MPI_Reduce(1)); }",
        "int f(int a) { if (a < 1 && a > MPI_Reduce(1)) g(); }",
        "int f(int a) { if (a) MPI_Reduce(1); }",
        "int f(int a) { if (a) {} else (*MPI_Reduce)(1); }",
        "int f(int a) { int b = 1, c = MPI_Reduce(1); }",
        "int f(int a) { a = 1, MPI_Reduce(1); }",
        "int f(int a) { { int MPI_Reduce; } assert(MPI_Reduce(1)); }",
        "int f(void) { extern int MPI_Reduce(); MPI_Reduce(1); }",
        "struct s { int MPI_Reduce; }; int f(void) { MPI_Reduce(1); }",
        "int g(int MPI_Reduce); int f(void) { MPI_Reduce(1); }",
        "int mine(int) __asm__(\"PMPI_\" \"Reduce\");",
    };
    Fixture *fixture = c_task(state);
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (!string_equal(uses_in(fixture, "MPI_Reduce", uses[i]), "MPI_Reduce@answer.c:1"))
            fail_msg("not found in: %s", uses[i]);
    put(fixture, "lib/mine.h", "#define JOIN(a, b) a##b\n\nint f(void) { JOIN(MPI_, Isend)(1); }");
    assert_string_equal(uses_in(fixture, "MPI_I* sqrt",
                                "#include \"./lib/mine.h\"\nMPI_Info a = MPI_IDENT + "
                                "sizeof(MPI_Info);\ndouble b = __builtin_sqrt(2);"),
                        "MPI_I*@lib/mine.h:3 sqrt@answer.c:3");
    assert_string_equal(
        uses_in(fixture, "qsort labs", "#include <stdlib.h>\nvoid *a = qsort,\n*b = labs;"),
        "labs@answer.c:3 qsort@answer.c:2");
}

static void a_name_alone_is_no_use(void **state) {
    static const char *const harmless[] = {
        ("// sqrt(2)\nchar *a = \"sqrt(2)\";\n#define ROOT sqrt(2)\n#ifdef NEVER\nint b = "
         "sqrt(2);\n#endif"),
        "extern double sqrt(double), *other(void);",
        "int f(void) { double a = 1, sqrt = 2; return g(sqrt) * sqrt; }",
        "int f(void) { int a[] = {1, 2}, *sqrt; g(sqrt); }",
        "int f(Real *sqrt) { return g(sqrt); }",
        "int f(double (*sqrt)(double)) { return sqrt(2); }",
        "int f(void) { for (int sqrt = 0; sqrt < 2; sqrt++) g(sqrt); }",
        "struct s { int a, sqrt; } v = {.sqrt = 1}; int f(struct s *p) { return p->sqrt(1); }",
        "static double sqrt(double x) { return x; } int f(void) { return sqrt(2); }",
        "#define sqrt(x) mine(x)\nint f(int c) { return sqrt(2) + isalpha(c); }",
        "int f(void) { enum { other, sqrt }; return sqrt; }",
        "int f(void) { goto sqrt; sqrt: return 0; }",
    };
    Fixture *fixture = c_task(state);
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (uses_in(fixture, "sqrt", harmless[i])[0])
            fail_msg("accused: %s", harmless[i]);
}

static void a_system_macro_counts_only_by_its_own_name(void **state) {
    Fixture *fixture = c_task(state);
    assert_string_equal(uses_in(fixture, "__assert_fail __ctype_b_loc isalpha toupper",
                                "int f(int c) {\nassert(c);\nreturn isalpha(c)\n+ toupper(c);\n}"),
                        "isalpha@answer.c:3 toupper@answer.c:4");
    put(fixture, "answer.c", "#pragma GCC system_header");
    assert_refused(fixture, SPLICE_RULE_VIOLATION, "answer.c:1: the system_header pragma");
}

static void qualified_names_work(void **state) {
    static const struct {
        bool counts;
        const char *answer;
    } cases[] = {
        {true, "void f(int *a) { std::sort(a, a); }"},
        {true, "using namespace std; void f(int *a) { sort(a, a); }"},
        {true, "using std::sort; void f(int *a) { sort(a, a); }"},
        {true, "namespace s = std; void f(int *a) { s::sort<int *>(a, a); }"},
        {true, "void sort(int *a) { ::std::sort(a, a); }"},
        {false, "using std::sort;"},
        {false, "void sort(int *a); void f(int *a) { sort(a); ::sort(a); }"},
        {false, "void f(std::list<int> &a) { a.sort(); thrust::sort(a); }"},
        {false, "struct A { void f() { sort(); } void g(); void sort(); }; void A::sort() {} void "
                "A::g() { sort(); }"},
        {false, "void f() { std::vector<std::pair<int, int>> sort(3); g(sort); }"},
        {false, "void f() { auto sort = [](int a) {}; sort(1); }"},
    };
    Fixture *fixture = fixture_new(state, "answer.cpp", "#include <algorithm>\n", NULL);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (!string_equal(uses_in(fixture, "std::sort", cases[i].answer),
                          cases[i].counts ? "std::sort@answer.cpp:1" : ""))
            fail_msg("misjudged: %s", cases[i].answer);
}

// An @ in `format` stands for the number of the repetition.
static const char *repeated(Fixture *fixture, const char *format, int count, const char *end) {
    Buf text = {0};
    const char *number = strchr(format, '@');
    for (int i = 0; i < count; i++)
        if (number)
            buf_format(&text, "%.*s%d%s", (int)(number - format), format, i, number + 1);
        else
            buf_add_text(&text, format);
    buf_add_text(&text, end);
    return buf_finish(&text, fixture->arena);
}

static void a_unit_that_is_too_large_to_be_checked_is_refused(void **state) {
    static const struct {
        const char *padding;
        int count;
        const char *says;
    } cases[] = {
        {";", 401000, "more than 400000 tokens"},
        {"int MPI_Reduce(int);\n", 999, "MPI_R*@answer.c:1000"},
        {"extern int (MPI_Reduce)(int);\n", 5001, "more than 5000 mentions"},
        {"int MPI_R@(int);", 2001, "more than 2000 functions"},
        {"namespace n@ = std;\n", 1001, "more than 1000 namespace aliases"},
    };
    Fixture *fixture = c_task(state);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(uses_in(fixture, "MPI_R*",
                                repeated(fixture, cases[i].padding, cases[i].count,
                                         "int f(void) { return MPI_Reduce(1); }")),
                        cases[i].says);
    put(fixture, "answer.c", repeated(fixture, "MPI_Reduce(1);\n", 1001, ""));
    assert_refused(fixture, SPLICE_COMPILE_ERROR, "more than 1000 lines call one function");
    put(fixture, "answer.c",
        arena_format(fixture->arena, "#include \"%s\"", repeated(fixture, "./", 600, "k.h")));
    assert_refused(fixture, SPLICE_COMPILE_ERROR, "a name of more than 1024 bytes");
}

static void many_uses_of_one_name_hide_no_other(void **state) {
    Fixture *fixture = c_task(state);
    const char *answer = repeated(fixture, "void *p@ = sqrt;\n", 1001, "void *q = MPI_Reduce;");
    assert_contains(uses_in(fixture, "sqrt MPI_Reduce", answer), "MPI_Reduce@answer.c:1002");
}

static void a_header_is_the_students_by_any_of_many_names(void **state) {
    Fixture *fixture = c_task(state);
    put(fixture, "k.h", "#ifdef NOW\nvoid *q = MPI_Reduce;\n#endif\n");
    for (int i = 0; i < 20; i++)
        put(fixture, arena_format(fixture->arena, "d%d/a.h", i), "#include \"../k.h\"\n");
    const char *answer =
        repeated(fixture, "#include \"d@/a.h\"\n", 19, "#define NOW\n#include \"d19/a.h\"\n");
    assert_string_equal(uses_in(fixture, "MPI_Reduce", answer), "MPI_Reduce@k.h:2");
}

static void a_script_may_have_any_number_of_functions_of_its_own(void **state) {
    Fixture *fixture = fixture_new(state, "answer.py", NULL, NULL);
    Run *run = VEC_ADD(fixture->arena, &fixture->task.runs);
    strings_add(fixture->arena, &run->forbid, "sort*");
    put(fixture, "answer.py",
        repeated(fixture, "def sort@(): pass\n", 300, repeated(fixture, "sort@()\n", 300, "")));
    assert_int_equal(spliced(fixture)->named.count, 0);
    put(fixture, "answer.py", repeated(fixture, "def sort@(): pass\n", 300, "sorted([])\n"));
    assert_int_equal(spliced(fixture)->named.count, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(line_directives_are_refused_in_any_spelling),
        SCRATCH_TEST(a_macro_may_not_replace_what_the_foot_calls),
        SCRATCH_TEST(other_macros_are_fine_and_leave_the_foot_alone),
        SCRATCH_TEST(uses_count_however_they_are_dressed),
        SCRATCH_TEST(a_name_alone_is_no_use),
        SCRATCH_TEST(a_system_macro_counts_only_by_its_own_name),
        SCRATCH_TEST(qualified_names_work),
        SCRATCH_TEST(a_unit_that_is_too_large_to_be_checked_is_refused),
        SCRATCH_TEST(many_uses_of_one_name_hide_no_other),
        SCRATCH_TEST(a_header_is_the_students_by_any_of_many_names),
        SCRATCH_TEST(a_script_may_have_any_number_of_functions_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
