#include "author/sauce_date.h"
#include "author/schedule.h"

#include "check.h"

static void test_spellings_of_one_time(void **state) {
    static const char *const texts[] = {
        "Fr 01 Mär 2019 13:05:00",  "Fr 01 Mrz 2019 13:05:00 CET",
        "Fri Mar  1 13:05:00 2019", "Fri 01 Mar 2019 01:05:00 PM",
        "March 1, 2019 at 1:05pm",  "01.03.2019 13:05",
        "2019-03-01 13:05:00",      "Freitag, 1. März 2019, 13:05 Uhr"};
    Arena *arena = &((Scratch *)*state)->arena;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(sauce_date(arena, texts[i]), "2019-03-01 13:05:00");
    assert_string_equal(sauce_date(arena, "10/22/2018 12:10 AM"), "2018-10-22 00:10:00");
    assert_string_equal(sauce_date(arena, "22/10/2018 12:10 PM"), "2018-10-22 12:10:00");
}

static void test_unclear_times_are_not_guessed(void **state) {
    static const char *const texts[] = {"",
                                        "3 days ago",
                                        "01/03/2019 12:00",
                                        "01.03.19 12:00",
                                        "Fr 01 Mär 2019",
                                        "Mo 01 Mär 2019 12:00:00",
                                        "30 Feb 2019 12:00:00",
                                        "01 Mar 2019 25:00",
                                        "01 Mar 2019 13:00 PM",
                                        "01 Mar 2019 12:00 +0500",
                                        "01 Mar 2019 12:00000000000000"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_null(sauce_date(&((Scratch *)*state)->arena, texts[i]));
}

#define ENTRY "b: {due: 2030-01-01 12:00:00}"

static void test_an_entry_changes_no_other_byte(void **state) {
    static const char *const cases[][2] = {
        {"", "tasks:\n  " ENTRY "\n"},
        {"# tasks:\ntimezone: UTC # here",
         "# tasks:\ntimezone: UTC # here\n\ntasks:\n  " ENTRY "\n"},
        {"tasks:\nmpi: x\n", "tasks:\n  " ENTRY "\nmpi: x\n"},
        {"\ufefftasks: # all\r\n    # first\r\n    a:\r\n      due: 2030-01-01\r\n",
         "\ufefftasks: # all\r\n    " ENTRY
         "\r\n    # first\r\n    a:\r\n      due: 2030-01-01\r\n"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED(buf_dispose) Buf edited = {0};
        assert_true(schedule_insert(&edited, bytes_of(cases[i][0]), "b", ENTRY));
        assert_string_equal(buf_text(&edited), cases[i][1]);
    }
}

static void test_other_shapes_are_left_alone(void **state) {
    static const char *const texts[] = {"{\"timezone\": \"UTC\"}\n", "tasks: {a: {}}\n",
                                        "tasks: null\n", "tasks:\n  b: {}\n", "mpi: x\n...\n"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        SCOPED(buf_dispose) Buf edited = {0};
        assert_false(schedule_insert(&edited, bytes_of(texts[i]), "b", ENTRY));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_spellings_of_one_time),
        SCRATCH_TEST(test_unclear_times_are_not_guessed),
        cmocka_unit_test(test_an_entry_changes_no_other_byte),
        cmocka_unit_test(test_other_shapes_are_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
