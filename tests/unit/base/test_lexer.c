#include "base/lexer.h"

#include "check.h"

static Lexer lexer_of(void **state, const char *text) {
    return lexer_start(&((Scratch *)*state)->arena, bytes_of(text));
}

// The tokens outside directives, each followed by a bar.
static const char *code_of(Lexer lexer) {
    Buf text = {0};
    for (Token token; lexer_next_in_code(&token, &lexer);)
        buf_format(&text, "%s|", token_text(lexer.arena, &token));
    return buf_finish(&text, lexer.arena);
}

static void test_code_is_cut_as_gcc_cuts_it(void **state) {
    const char *cases[][2] = {
        {"a/* \" */b // c\\\nd\ne", "a|b|e|"},
        {"in\\\nt x<:1'0:> = .5e-3;", "int|x|[|1'0|]|=|.5e-3|;|"},
        {"R\"x()\" /*)x\" '\"' \"\\\"//\"", "R\"x()\" /*)x\"|'\"'|\"\\\"//\"|"},
        {"#include <a//b>\na # b\n  # define c \\\n d\ne\n#endif", "a|#|b|e|"},
        {"v<::a<b>>", "v|<|::|a|<|b|>|>|"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(code_of(lexer_of(state, cases[i][0])), cases[i][1]);
}

static void test_own_long_marks_replace_the_usual(void **state) {
    static const LongMark launch[] = {{"<<<", "<<<"}, {">>>", ">>>"}, {0}};
    Lexer lexer = lexer_of(state, "k<<<a << 1, b == 2>>>");
    lexer.long_marks = launch;
    assert_string_equal(code_of(lexer), "k|<<<|a|<|<|1|,|b|=|=|2|>>>|");
}

static void test_no_comment_starts_in_a_literal(void **state) {
    Arena *arena = &((Scratch *)*state)->arena;
    assert_string_equal(lexer_find_comment(arena, "f(\"//\", '\"'); /* a */ // b"), "/* a */ // b");
    assert_string_equal(lexer_find_comment(arena, "#endif// a"), "// a");
    assert_null(lexer_find_comment(arena, "#define A \"/* a */\" / 2 "));
    assert_null(lexer_find_comment(arena, ""));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_code_is_cut_as_gcc_cuts_it),
        SCRATCH_TEST(test_own_long_marks_replace_the_usual),
        SCRATCH_TEST(test_no_comment_starts_in_a_literal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
