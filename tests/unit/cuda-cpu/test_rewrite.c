#include "driver/arch.h"
#include "driver/rewrite.h"

#include "check.h"

#include <string.h>

typedef struct {
    Outcome outcome;
    const char *text, *errors;
} Rewritten;

static Rewritten rewritten(Arena *arena, Bytes source) {
    Tokens tokens = tokens_read(arena, source);
    Rewrite rewrite = rewrite_cuda(&tokens, false);
    Buf text = {0};
    tokens_write(&text, &tokens);
    return (Rewritten){rewrite.outcome, buf_finish(&text, arena),
                       buf_finish(&rewrite.errors, arena)};
}

static Rewritten in_answer(void **state, const char *source) {
    Arena *arena = &((Scratch *)*state)->arena;
    return rewritten(arena, bytes_of(arena_format(arena, "# 5 \"answer.cu\"\n%s", source)));
}

static size_t line_of(const char *text, const char *word) {
    size_t line = 1;
    for (const char *end = strstr(text, word); end && text < end; text++)
        line += *text == '\n';
    return line;
}

static const char whole_program[] =
    "__constant__ float a[2] = {1,\n2}, b;\n"
    "struct S { __host__ __device__ S() : x{1} {} int x; };\n"
    "template <class T>\n__global__ void\n__launch_bounds__(\n64) k(T &first) {\n"
    "  __shared__ float\n    tile[2][2], (*rows)[2];\n  static int n; second = new int;\n}\n"
    "int main() { n::\nk<A<int>><<<1,\n  third>>>(\nR\"(\n)\", fourth); }\n";

static void every_word_stays_on_its_line(void **state) {
    Rewritten result = rewritten(&((Scratch *)*state)->arena, bytes_of(whole_program));
    assert_int_equal(result.outcome, OUTCOME_DONE);
    const char *words[] = {"first", "second", "third", "fourth"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        assert_int_equal(line_of(result.text, words[i]), line_of(whole_program, words[i]));
    assert_null(strstr(result.text, "<<<"));
    assert_null(strstr(result.text, "__shared__"));
}

static void what_only_looks_like_cuda_is_left_alone(void **state) {
    const char *source =
        "const char *s = \"k<<<1, 1>>>() __global__ (\", c = '\"', *r = R\"x()\" {)x\";\n"
        "#pragma message __shared__ (\n"
        "friend O &operator<<<T>(O &, V<V<V<int>>>); int n = 1'000;\n"
        "__attribute__((__noinline__)) void f() { asm(\"nop\"); new int; }\n";
    assert_string_equal(rewritten(&((Scratch *)*state)->arena, bytes_of(source)).text, source);
}

static void the_whole_callee_moves_behind_the_configuration(void **state) {
    const char *callees[] = {"k",         "::a::k<B<1>, (2 > 1)>", "this->table[i][0]", "(*p)",
                             "choose(1)", "A<T>::template k<T>"};
    for (size_t i = 0; i < COUNT_OF(callees); i++) {
        Arena *arena = &((Scratch *)*state)->arena;
        const char *source = arena_format(arena, "if (x) %s<<<1, 2>>>(3);", callees[i]);
        const char *text = in_answer(state, source).text;
        assert_contains(text, "if (x) (::pargrade_cuda::Launch(");
        assert_contains(text, arena_format(arena, "1, 2), %s(3));", callees[i]));
    }
}

static void what_nvcc_refuses_is_refused(void **state) {
    const char *cases[][2] = {
        {"__global__ int k() { return 1; }", "must return void"},
        {"__global__ void k() { __shared__ int s = 0; }", "cannot have an initializer"},
        {"__global__ void k() {} void f() { k(); }", "'k' is a kernel"},
        {"__device__ int d() { return 1; } int main() { return d(); }", "the host cannot call"},
        {"__global__ void k(int *p) { *p = rand(); }", "'rand' belongs to the host's library"},
        {"__global__ void k() { std::cout << 1; }", "'cout' belongs to the host's library"},
        {"__global__ void k(int *p, int n) { *p = std::min(n, 1); }", "leave std:: out"},
        {"__global__ void k() { if (1) {}\nint main() { k<<<1, 1>>>(); }",
         "this '{' has no partner"},
        {"void f() { g(1;\n}", "this '(' has no partner"},
        {"void f() { g(1));\n}", "this ')' has no partner"},
        {"void f() {} }", "this '}' has no partner"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Rewritten result = in_answer(state, cases[i][0]);
        assert_contains(result.errors, cases[i][1]);
        assert_contains(result.errors, "answer.cu:5: error: ");
        assert_int_equal(result.outcome, OUTCOME_REFUSED);
    }
}

static void a_name_that_could_mean_something_else_is_not_refused(void **state) {
    const char *sources[] = {
        "int g(int) { return 1; } __device__ int g(float); __global__ void k() { g(1.f); }",
        "__device__ int g(int) { return 1; } int g(float); int main() { g(1.f); }",
        "int g(int) { return 1; } __global__ void k(F g) { g(1); }",
        "int g(int) { return 1; } __global__ void k(S s) { s.g(1); n::g(1); sizeof(g(1)); }",
        "constexpr int g(int) { return 1; } __global__ void k() { g(1); }",
        "int g(int) { return 1; } template <class T> __device__ void unused() { g(1); }",
        "__device__ int d() { return 1; } int main() { run([] __device__() { return d(); }); }",
        "__device__ int rand(int *seed); __global__ void k(int *p) { rand(p); }",
        "__global__ void k(int n) { max(n, std::numeric_limits<int>::max()); }",
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_string_equal(in_answer(state, sources[i]).errors, "");
}

// Each piece is copied to a block of its own size, so that the sanitizer sees a read past it.
static void a_program_cut_anywhere_keeps_its_lines(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    for (size_t cut = 0; cut < sizeof whole_program - 1; cut++) {
        SCOPED(string_dispose) char *head = xformat("%.*s\n$end", (int)cut, whole_program);
        SCOPED(string_dispose)
        char *holed = xformat("%.*s%s$end", (int)cut, whole_program, whole_program + cut + 1);
        const char *pieces[] = {head, holed};
        for (size_t i = 0; i < COUNT_OF(pieces); i++)
            assert_int_equal(line_of(rewritten(arena, bytes_of(pieces[i])).text, "$end"),
                             line_of(pieces[i], "$end"));
    }
}

static void a_function_that_only_the_device_has_needs_a_place(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    Tokens host = tokens_read(arena, bytes_of("\nint f() { return 1; }"));
    Tokens both = tokens_read(arena, bytes_of("\n__host__ __device__ int f() { return 2; }"));
    Tokens more = tokens_read(arena, bytes_of("__device__ int g() {}\nint f() { return 1; }"));
    SCOPED(buf_dispose) Buf merged = {0};
    assert_true(arch_merge(&merged, &host, &both));
    assert_contains(buf_text(&merged), "on_device()){ return 2; } else\n# 2 \"\"\n{ return 1; }}");
    assert_true(arch_merge(&merged, &host, &more));
    assert_contains(buf_text(&merged), "__device__ int g() {}\n# 2 \"\"\nint f()");
    Tokens last = tokens_read(arena, bytes_of("\nint f() { return 1; }\n__device__ int g() {}"));
    assert_false(arch_merge(&merged, &host, &last));
}

static void a_literal_in_parentheses_makes_a_variable(void **state) {
    assert_contains(in_answer(state, "__device__ float x(0.5);").text, "add_variable(&x,");
    assert_contains(in_answer(state, "__device__ float x(.5);").text, "add_variable(&x,");
}

static void line_markers_place_the_tokens(void **state) {
    const char *text = "# 7 \"s.h\" 1 3\na R\"(\n)\"\n#pragma 1 \"p\"\nb\n# 2 \"own.h\" 1\nc";
    Tokens tokens = tokens_read(&((Scratch *)*state)->arena, bytes_of(text));
    assert_int_equal(tokens.list.count, 4);
    const PlacedToken *b = token_at(&tokens, 2), *c = token_at(&tokens, 3);
    assert_true(b->line == 10 && bytes_are(b->file, "s.h") && b->in_system_header);
    assert_true(c->line == 2 && bytes_are(c->file, "own.h") && !c->in_system_header);
    assert_string_equal(tokens.system_included.items[0], "s.h");
    assert_string_equal(tokens.included.items[0], "own.h");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_word_stays_on_its_line),
        SCRATCH_TEST(what_only_looks_like_cuda_is_left_alone),
        SCRATCH_TEST(the_whole_callee_moves_behind_the_configuration),
        SCRATCH_TEST(what_nvcc_refuses_is_refused),
        SCRATCH_TEST(a_name_that_could_mean_something_else_is_not_refused),
        SCRATCH_TEST(a_program_cut_anywhere_keeps_its_lines),
        SCRATCH_TEST(a_function_that_only_the_device_has_needs_a_place),
        SCRATCH_TEST(a_literal_in_parentheses_makes_a_variable),
        SCRATCH_TEST(line_markers_place_the_tokens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
