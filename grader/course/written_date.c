#include "course/written_date.h"

#include "base/text.h"
#include "course/date_parts.h"

#include <time.h>

#define HOW_TO_WRITE "write year-month-day and a 24-hour time, as in 2026-10-31 20:00"

typedef struct {
    DateNumber year;
    int month, day;
    bool either_way; // the month and the day could be the other way round
} Day;

static bool arrange(Day *out, const DateParts *parts) {
    const DateNumber *n = parts->numbers;
    bool year_first = n[0].digits == 4;
    if (parts->month) {
        *out = (Day){.year = n[!year_first], .month = parts->month, .day = n[year_first].value};
        return parts->count >= 1 && parts->count <= 2;
    }
    if (year_first)
        *out = (Day){.year = n[0], .month = n[1].value, .day = n[2].value};
    else if (parts->separator != '.' && n[1].value > 12)
        *out = (Day){.year = n[2], .month = n[0].value, .day = n[1].value};
    else
        *out = (Day){n[2], n[1].value, n[0].value,
                     parts->separator != '.' && n[0].value <= 12 && n[0].value != n[1].value};
    return parts->separator;
}

static bool check_weekday(const struct tm *fields, int named, const char *shown, Error *error) {
    char day[64] = "";
    if (!named || named == fields->tm_wday + 1)
        return true;
    strftime(day, sizeof day, "%Y-%m-%d is a %A", fields);
    return fail_input(error, "\"%s\" disagrees with itself, as %s; mend the weekday or the day",
                      shown, day);
}

bool written_date_read(WrittenDate *out, const char *text, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *shown = text_shown(&arena, text);
    DateParts parts;
    Day day;
    if (!date_parts_scan(&parts, text) || !arrange(&day, &parts))
        return fail_input(error, "\"%s\" is not a date; " HOW_TO_WRITE, shown);
    if (day.year.digits != 4)
        return fail_input(error, "\"%s\" needs a year of four digits; " HOW_TO_WRITE, shown);
    int year = day.year.value;
    struct tm fields = {.tm_year = year - 1900, .tm_mon = day.month - 1, .tm_mday = day.day};
    *out = parts.clock;
    out->reading += timegm(&fields);
    if (year <= 1970 || fields.tm_mon != day.month - 1 || fields.tm_mday != day.day)
        return fail_input(error, "\"%s\" is not a date; " HOW_TO_WRITE, shown);
    if (day.either_way)
        return fail_input(error,
                          "\"%s\" can be read in two ways; write year-month-day: %d-%02d-%02d or "
                          "%d-%02d-%02d",
                          shown, year, day.day, day.month, year, day.month, day.day);
    return check_weekday(&fields, parts.weekday, shown, error);
}

const char *written_date_iso(Arena *arena, const WrittenDate *date) {
    struct tm fields = {0};
    char text[64] = "";
    gmtime_r(&(time_t){date->reading}, &fields);
    strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &fields);
    return arena_strdup(arena, text);
}
