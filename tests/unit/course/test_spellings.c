#include "course/dates.h"
#include "course/written_date.h"

#include "check.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NEW_YORK "America/New_York"
#define BERLIN "Europe/Berlin"

static const char *read_as(Scratch *scratch, const char *text, const char *zone, DayEdge edge) {
    SCOPED(error_dispose) Error error = {0};
    int64_t time;
    if (date_parse(&time, text, zone, edge, &error))
        return date_format(&scratch->arena, zone, time);
    assert_int_equal(error.kind, ERROR_INPUT);
    return arena_strdup(&scratch->arena, error_text(&error));
}

static void reads_spellings_of_one_time(void **state) {
    static const char *const texts[] = {"Oct 31, 2026 8pm",
                                        "Saturday, 31 October 2026, 8:00 PM",
                                        "Saturday, 31 October 2026, 8:00\u202fpm",
                                        "31.10.2026 20:00 Uhr",
                                        "31. 10. 2026, 20.00 Uhr",
                                        "Sa 31 Okt 2026 20:00:00",
                                        "Samstag, den 31. Oktober 2026 um 20 Uhr",
                                        "20 Uhr am 31.10.2026",
                                        "8 p.m. on the 31st of October, 2026",
                                        "Sat Oct 31 20:00:00 EDT 2026",
                                        "Sat, 31 Oct 2026 17:00:00 -0700",
                                        "10/31/2026 8:00pm ET",
                                        "31-Oct-2026 20:00",
                                        "2026/10/31 20:00",
                                        "2026-11-01T00:00:00.000Z",
                                        "1.11.2026 01:00 MEZ",
                                        "Nov 1, 2026 2am UTC+2",
                                        "31 Oct 2026 noon AoE"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(read_as(*state, texts[i], NEW_YORK, DAY_END),
                            "2026-10-31 20:00:00 EDT");
}

static void reads_the_ends_of_a_day(void **state) {
    static const char *const cases[][3] = {
        {"1. März 2019", "2019-03-01 00:00:00 CET", "2019-03-01 23:59:59 CET"},
        {"March 1, 2019 midnight", "2019-03-01 00:00:00 CET", "2019-03-02 00:00:00 CET"},
        {"12 midnight, 1 Mar 2019", "2019-03-01 00:00:00 CET", "2019-03-02 00:00:00 CET"},
        {"1 Mar 2019 12am", "2019-03-01 00:00:00 CET", "2019-03-01 00:00:00 CET"},
        {"1 Mar 2019 12 noon", "2019-03-01 12:00:00 CET", "2019-03-01 12:00:00 CET"},
        {"25.10.2026 2:30 MESZ", "2026-10-25 02:30:00 CEST", "2026-10-25 02:30:00 CEST"},
        {"25.10.2026 2:30 CET", "2026-10-25 02:30:00 CET", "2026-10-25 02:30:00 CET"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(read_as(*state, cases[i][0], BERLIN, DAY_START), cases[i][1]);
        assert_string_equal(read_as(*state, cases[i][0], BERLIN, DAY_END), cases[i][2]);
    }
}

static void refuses_what_is_unclear(void **state) {
    static const char *const cases[][2] = {{"03/04/2026", "2026-03-04 or 2026-04-03"},
                                           {"31.10.26 20:00", "year of four digits"},
                                           {"Oct 31 8pm", "year of four digits"},
                                           {"Friday, 31 Oct 2026", "2026-10-31 is a Saturday"},
                                           {"Nov 1, 2026 1:30am", "happens twice"},
                                           {"Nov 1, 2026 1:30am ET", "ET is ambiguous"},
                                           {"March 8, 2026 2:30am", "does not exist"},
                                           {"Oct 31, 2026 8pm CST", "CST is ambiguous"},
                                           {"Jul 1, 2026 8pm EST", "20:00:00 -04:00"},
                                           {"12:00 am 31.10.2026", "not a date"},
                                           {"Oct 31, 2026 8", "not a date"},
                                           {"Oct 31, 2026 8pm-9pm", "not a date"},
                                           {"Oct 31, 2026 8:00 p", "not a date"},
                                           {"31.10.2026 8 Uhr abends", "not a date"},
                                           {"Oct Nov 1 2026", "not a date"},
                                           {"31 April 2026", "not a date"},
                                           {"tomorrow", "not a date"},
                                           {"", "not a date"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *said = read_as(*state, cases[i][0], NEW_YORK, DAY_END);
        if (!strstr(said, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], said);
    }
}

// The C library writes the dates. One is read as the time it came from, or occurs twice.
static void any_time_comes_back_from_any_spelling(void **state) {
    static const char *const formats[] = {"%Y-%m-%d %H:%M:%S",       "%A, %d %B %Y, %I:%M:%S %p",
                                          "%b %e, %Y at %l:%M:%S%P", "%d.%m.%Y %H:%M:%S Uhr",
                                          "%a %b %e %T %Y",          "%T, %e. %B %Y",
                                          "%a, %d %b %Y %T %z",      "%Y-%m-%dT%T%z",
                                          "%e %b %Y %T %Z"};
    static const char *const zones[] = {NEW_YORK, BERLIN, "Australia/Sydney", "Asia/Kolkata"};
    unsigned short seed[3] = {5, 3, 1};
    (void)state;
    for (size_t round = 0; round < 1800; round++) {
        const char *zone = zones[round % COUNT_OF(zones)];
        time_t time = 1000000000 + nrand48(seed) % 1100000000;
        char text[100];
        setenv("TZ", zone, 1);
        tzset();
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        strftime(text, sizeof text, formats[round % COUNT_OF(formats)], localtime(&time));
        SCOPED(error_dispose) Error error = {0};
        int64_t read = 0;
        if (date_parse(&read, text, zone, DAY_END, &error))
            assert_int_equal(read, time);
        else if (!strstr(error_text(&error), "happens twice"))
            fail_msg("%s", error_text(&error));
        assert_true(date_parse_earliest(&read, text, zone, &error));
        assert_true(read == time || read == time - 3600);
    }
}

// Whatever is made of a jumble of a date's pieces reads the same when it is written as ISO.
static void a_jumble_is_refused_or_stable(void **state) {
    static const char *const pieces[] = {"2026", "31",  "1",  "12", " ",  " ",    "Oct ", "März",
                                         ":",    ".",   "-",  "/",  "pm", "Uhr",  "\xff", "00",
                                         "+",    "Sat", "1.", "T",  "Z",  "2026 "};
    Arena *arena = &((Scratch *)*state)->arena;
    unsigned short seed[3] = {2, 7, 1};
    size_t accepted = 0;
    for (size_t round = 0; round < 100000; round++) {
        SCOPED(buf_dispose) Buf text = {0};
        SCOPED(error_dispose) Error error = {0};
        WrittenDate date, again;
        for (long left = 3 + nrand48(seed) % 6; left; left--)
            buf_add_text(&text, pieces[(size_t)nrand48(seed) % COUNT_OF(pieces)]);
        if (!written_date_read(&date, buf_text(&text), &error))
            continue;
        accepted++;
        assert_true(written_date_read(&again, written_date_iso(arena, &date), &error));
        assert_int_equal(again.reading, date.reading);
    }
    assert_true(accepted > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_spellings_of_one_time),
        SCRATCH_TEST(reads_the_ends_of_a_day),
        SCRATCH_TEST(refuses_what_is_unclear),
        cmocka_unit_test(any_time_comes_back_from_any_spelling),
        SCRATCH_TEST(a_jumble_is_refused_or_stable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
