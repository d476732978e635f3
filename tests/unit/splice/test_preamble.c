#include "splice/preamble.h"

#include "check.h"

#define START "/* int x;\n */\n"
#define MARK "#line 1 \"head.c\"\n"

static void assert_preamble(const char *text, const char *expected) {
    SCOPED(buf_dispose) Buf found = {0};
    buf_add(&found, preamble_of(&(TreeFile){.content = bytes_of(text)}));
    assert_string_equal(buf_text(&found), expected);
}

static void it_ends_with_the_last_include_before_other_text(void **state) {
    (void)state;
    assert_preamble(START MARK "#define A 1\n// why\n#include <a.h> // b\n#define B\nint b;\n"
                               "#include <c.h>\n",
                    MARK "#define A 1\n// why\n#include <a.h> // b\n");
    assert_preamble(START MARK "#include <a.h>\n#line 1 \"answer.c\"\n#include <b.h>\n",
                    MARK "#include <a.h>\n");
}

static void it_stops_at_what_may_differ_between_hand_ins(void **state) {
    (void)state;
    assert_preamble(MARK "#include <a.h>\n#include \"own.h\"\n#include <b.h>\n",
                    MARK "#include <a.h>\n");
    assert_preamble(MARK "#ifdef A\n#include <a.h>\n#endif\n", "");
    assert_preamble(MARK "#define A <a.h>\n#include A\n", "");
    assert_preamble("#include <a.h>\n", "");
}

static void it_never_ends_inside_a_comment(void **state) {
    (void)state;
    assert_preamble(MARK "#include <a.h> /* one\ntwo */\n", "");
    assert_preamble(MARK "#include <a.h> // one \\\ntwo\n", "");
}

static void lines_keep_their_numbers_without_it(void **state) {
    (void)state;
    SCOPED(buf_dispose) Buf rest = {0};
    preamble_leave_out(
        &rest, &(TreeFile){.content = bytes_of(START MARK "#define A\n#include <a.h>\nint b;\n")});
    assert_string_equal(buf_text(&rest), START MARK "\n\nint b;\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_ends_with_the_last_include_before_other_text),
        cmocka_unit_test(it_stops_at_what_may_differ_between_hand_ins),
        cmocka_unit_test(it_never_ends_inside_a_comment),
        cmocka_unit_test(lines_keep_their_numbers_without_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
