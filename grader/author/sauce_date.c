#include "author/sauce_date.h"

#include "author/words.h"
#include "base/units.h"

#include <ctype.h>
#include <time.h>

static const char *const MONTHS[] = {"jan january januar jän jänner",
                                     "feb february februar",
                                     "mar march mär märz mrz maerz",
                                     "apr april",
                                     "may mai",
                                     "jun june juni",
                                     "jul july juli",
                                     "aug august",
                                     "sep sept september",
                                     "oct october okt oktober",
                                     "nov november",
                                     "dec december dez dezember"};

static const char *const WEEKDAYS[] = {"so sun sunday sonntag",      "mo mon monday montag",
                                       "di tue tuesday dienstag",    "mi wed wednesday mittwoch",
                                       "do thu thursday donnerstag", "fr fri friday freitag",
                                       "sa sat saturday samstag"};

// The zones that a page may name. Its times are on the clock of the course's own place.
#define PASSED_OVER "uhr um at cet cest mez mesz gmt bst utc est edt cst cdt mst mdt pst pdt"

typedef struct {
    int numbers[3], count; // of the day, as written
    int month, weekday;    // from 1 if named; else 0
    int clock[3];          // hours, minutes, seconds
    bool has_time, am, pm;
} Reading;

static int position_in(const char *const *names, size_t count, const char *word) {
    for (size_t i = 0; i < count; i++)
        if (is_among(word, names[i]))
            return (int)i + 1;
    return 0;
}

// Blanks out the time of day, which is the digits around the first colon.
static void take_time(Reading *reading, char *text) {
    char *at = strchr(text, ':');
    if (!at || at == text || !isdigit((unsigned char)at[-1]))
        return;
    at -= at - text >= 2 && isdigit((unsigned char)at[-2]) ? 2 : 1;
    for (size_t field = 0, digits = 0; isdigit((unsigned char)*at) || *at == ':'; *at++ = ' ') {
        digits = *at == ':' ? 0 : digits + 1;
        field += *at == ':';
        if (field >= COUNT_OF(reading->clock) || digits > 2)
            return;
        if (*at != ':')
            reading->clock[field] = reading->clock[field] * 10 + *at - '0';
    }
    reading->has_time = true;
}

static bool take_word(Reading *reading, const char *word) {
    int64_t number;
    int month = position_in(MONTHS, COUNT_OF(MONTHS), word);
    int weekday = position_in(WEEKDAYS, COUNT_OF(WEEKDAYS), word);
    if (parse_integer(&number, word) && number <= 9999 && reading->count < 3)
        reading->numbers[reading->count++] = (int)number;
    else if (month && !reading->month)
        reading->month = month;
    else if (weekday)
        reading->weekday = weekday;
    else if (is_among(word, "am pm"))
        *(word[0] == 'a' ? &reading->am : &reading->pm) = true;
    else
        return is_among(word, PASSED_OVER);
    return true;
}

static bool arrange(struct tm *out, const Reading *reading, const char *text) {
    const int *n = reading->numbers;
    int year = n[2], month = n[1], day = n[0];
    if (reading->count != (reading->month ? 2 : 3))
        return false;
    if (reading->month)
        year = n[1], month = reading->month;
    else if (n[0] > 31)
        year = n[0], day = n[2];
    else if (!strchr(text, '.') && n[1] > 12)
        month = n[0], day = n[1];
    else if (!strchr(text, '.') && n[0] <= 12 && n[0] != n[1])
        return false;
    int hour = reading->clock[0];
    if ((reading->am || reading->pm) && (hour < 1 || hour > 12))
        return false;
    *out = (struct tm){.tm_year = year - 1900,
                       .tm_mon = month - 1,
                       .tm_mday = day,
                       .tm_hour = reading->am || reading->pm ? hour % 12 + 12 * reading->pm : hour,
                       .tm_min = reading->clock[1],
                       .tm_sec = reading->clock[2]};
    return year > 1970;
}

static const char *iso_text(Arena *arena, const struct tm *at) {
    return arena_format(arena, "%d-%02d-%02d %02d:%02d:%02d", at->tm_year + 1900, at->tm_mon + 1,
                        at->tm_mday, at->tm_hour, at->tm_min, at->tm_sec);
}

const char *sauce_date(Arena *arena, const char *text) {
    Reading reading = {0};
    char *rest = arena_strdup(arena, text);
    take_time(&reading, rest);
    Strings words = words_of(arena, rest);
    VEC_EACH (word, &words)
        if (!take_word(&reading, *word))
            return NULL;
    struct tm fields;
    if (!reading.has_time || !arrange(&fields, &reading, text))
        return NULL;
    const char *written = iso_text(arena, &fields);
    timegm(&fields);
    bool exists = string_equal(written, iso_text(arena, &fields));
    return exists && (!reading.weekday || reading.weekday == fields.tm_wday + 1) ? written : NULL;
}
