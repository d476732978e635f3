#include "course/date_parts.h"

#include "base/units.h"

#include <ctype.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400, LONGEST_TEXT = 200 };

// Names stand between spaces.
static const char *const MONTHS[] = {" jan january januar jän jänner ",
                                     " feb february februar ",
                                     " mar march mär märz mrz maerz ",
                                     " apr april ",
                                     " may mai ",
                                     " jun june juni ",
                                     " jul july juli ",
                                     " aug august ",
                                     " sep sept september ",
                                     " oct october okt oktober ",
                                     " nov november ",
                                     " dec december dez dezember "};
static const char *const WEEKDAYS[] = {" so sun sunday sonntag ",
                                       " mo mon monday montag ",
                                       " di tue tues tuesday dienstag ",
                                       " mi wed wednesday mittwoch ",
                                       " do thu thur thurs thursday donnerstag ",
                                       " fr fri friday freitag ",
                                       " sa sat saturday samstag sonnabend "};
#define FILLERS " t at on by the of am um den der "
#define ORDINALS " st nd rd th "
#define NOON " noon midday mittag mittags "
#define MIDNIGHT " midnight mitternacht "
#define MORNING " am a.m "
#define AFTERNOON " pm p.m "
#define HOURS " uhr h "

static bool is_letter(char byte) {
    return islower((unsigned char)byte) || !isascii(byte);
}

static bool take(const char **at, const char *any_of) {
    bool found = **at && strchr(any_of, **at);
    *at += found;
    return found;
}

// Takes one of `names`, and the spaces before it.
static bool take_word(const char **at, const char *names) {
    const char *word = *at + strspn(*at, " ");
    for (size_t size; (size = strcspn(++names, " ")); names += size) {
        if (strncmp(word, names, size) == 0 && !is_letter(word[size])) {
            *at = word + size;
            return true;
        }
    }
    return false;
}

static bool take_name(int *out, const char **at, const char *const *names, size_t count) {
    for (size_t i = 0; !*out && i < count; i++) {
        if (take_word(at, names[i])) {
            *out = (int)i + 1;
            return true;
        }
    }
    return false;
}

static DateNumber take_number(const char **at, int most_digits) {
    DateNumber number = {0};
    for (; number.digits < most_digits && isdigit((unsigned char)**at); number.digits++)
        number.value = number.value * 10 + *(*at)++ - '0';
    return number;
}

static bool take_sixtieths(int *out, const char **at) {
    DateNumber number = take_number(at, 2);
    *out = number.value;
    return number.digits == 2 && number.value < 60 && !isdigit((unsigned char)**at);
}

// "am" is German too: "12:00 am 31.10.2026" may be noon.
static bool is_german_day(const char *at) {
    at += strspn(at, " ");
    return take_number(&at, 2).digits && *at == '.';
}

// Takes what follows the digits of a time, and turns `hours` into those of the 24-hour clock.
static bool take_half_of_day(int *hours, bool *named, WrittenDate *clock, const char **at) {
    bool morning = take_word(at, MORNING), afternoon = !morning && take_word(at, AFTERNOON);
    *named = morning || afternoon || take_word(at, HOURS);
    if (morning || afternoon) {
        bool clear =
            *hours >= 1 && *hours <= 12 && !(morning && *hours == 12 && is_german_day(*at));
        *hours = *hours % 12 + (afternoon ? 12 : 0);
        return clear;
    }
    if (*hours == 12 && !clock->reading) {
        clock->midnight = take_word(at, MIDNIGHT);
        *named = *named || clock->midnight || take_word(at, NOON);
        *hours = clock->midnight ? 0 : 12;
    }
    return true;
}

// 20:00, 20:00:30.5, 8pm, 8.30 p.m., 20 Uhr, 12 noon. Takes nothing unless it is one.
static bool take_clock(WrittenDate *out, const char **start) {
    const char *at = *start;
    WrittenDate clock = {.has_time = true};
    int hours = take_number(&at, 2).value, minutes = 0, seconds = 0;
    bool colon = *at == ':', named;
    if (take(&at, ":.") && !take_sixtieths(&minutes, &at))
        return false;
    if (colon && take(&at, ":") &&
        (!take_sixtieths(&seconds, &at) || (take(&at, ".") && !take_number(&at, 9).digits)))
        return false;
    clock.reading = minutes * MINUTE + seconds;
    if (!take_half_of_day(&hours, &named, &clock, &at) || !(colon || named))
        return false;
    clock.reading += (int64_t)hours * HOUR;
    if (clock.reading > DAY)
        return false;
    *out = clock;
    *start = at;
    return true;
}

// 2026-10-31, 31.10.2026, 31. 10. 2026, 10/31/2026. Takes nothing unless it is one.
static bool take_numeric_day(DateParts *parts, const char **start) {
    const char *at = *start;
    DateNumber numbers[3] = {take_number(&at, 5)};
    const char separator[] = {*at, 0};
    for (size_t i = 1; i < COUNT_OF(numbers); i++) {
        if (!strchr("-./", *separator) || !take(&at, separator))
            return false;
        at += *separator == '.' && *at == ' ';
        numbers[i] = take_number(&at, 5);
        if (!numbers[i].digits || *at == ':')
            return false;
    }
    memcpy(parts->numbers, numbers, sizeof numbers);
    parts->count = 3;
    parts->separator = *separator;
    *start = at;
    return true;
}

static bool take_digits(DateParts *parts, const char **at) {
    if ((!parts->count && take_numeric_day(parts, at)) ||
        (!parts->clock.has_time && take_clock(&parts->clock, at)))
        return true;
    if (parts->count >= 2)
        return false;
    parts->numbers[parts->count++] = take_number(at, 5);
    take_word(at, ORDINALS);
    return true;
}

static bool take_offset(WrittenDate *clock, const char **at) {
    int sign = *(*at)++ == '-' ? -1 : 1, minutes = 0;
    DateNumber hours = take_number(at, 2);
    if ((take(at, ":") || isdigit((unsigned char)**at)) && !take_sixtieths(&minutes, at))
        return false;
    bool from_utc = string_equal(clock->zone, "UTC") || string_equal(clock->zone, "GMT");
    if (clock->has_offset || (clock->zone[0] && !from_utc))
        return false;
    clock->zone[0] = 0;
    clock->has_offset = true;
    clock->offset = sign * (hours.value * HOUR + minutes * MINUTE);
    return hours.value <= 14;
}

static bool take_zone(WrittenDate *clock, const char **at) {
    size_t size = 0;
    if (!clock->has_time || clock->has_offset || clock->zone[0])
        return false;
    while (size < sizeof "CEST" && islower((unsigned char)**at))
        clock->zone[size++] = (char)toupper(*(*at)++);
    return size && (clock->zone[size - 1] == 'T' || strstr("Z UTC AOE MEZ MESZ MSK", clock->zone));
}

static bool take_time_word(WrittenDate *clock, const char **at) {
    bool noon = take_word(at, NOON);
    if (!noon && !take_word(at, MIDNIGHT))
        return false;
    *clock = (WrittenDate){.reading = noon ? DAY / 2 : 0, .has_time = true, .midnight = !noon};
    return true;
}

static bool take_part(DateParts *parts, const char **at) {
    WrittenDate *clock = &parts->clock;
    if (isdigit((unsigned char)**at))
        return take_digits(parts, at);
    if (clock->has_time && strchr("+-", **at) && isdigit((unsigned char)(*at)[1]))
        return take_offset(clock, at);
    // After a time and a day, "am" can only be a stray half of the day.
    if (clock->has_time && parts->count && take_word(at, MORNING))
        return false;
    return take(at, " ,.-/@()") || take_word(at, FILLERS) ||
           take_name(&parts->month, at, MONTHS, COUNT_OF(MONTHS)) ||
           take_name(&parts->weekday, at, WEEKDAYS, COUNT_OF(WEEKDAYS)) ||
           (!clock->has_time && take_time_word(clock, at)) || take_zone(clock, at);
}

// In lower case, and without the spaces and dashes that calendars and word processors put in.
static void add_plain(Buf *out, const char *text) {
    static const char *const SWAPS[][2] = {
        {"\u2212", "-"}, {"\u2013", "-"}, {"Ä", "ä"}, {"a\u0308", "ä"}};
    SCOPED(arena_dispose) Arena arena = {0};
    text = with_plain_spaces(&arena, text);
    while (*text) {
        size_t i = 0;
        while (i < COUNT_OF(SWAPS) && !string_starts_with(text, SWAPS[i][0]))
            i++;
        if (i < COUNT_OF(SWAPS))
            buf_add_text(out, SWAPS[i][1]);
        else
            buf_add_char(out, (char)tolower((unsigned char)*text));
        text += i < COUNT_OF(SWAPS) ? strlen(SWAPS[i][0]) : 1;
    }
}

bool date_parts_scan(DateParts *out, const char *text) {
    SCOPED(buf_dispose) Buf plain = {0};
    *out = (DateParts){0};
    if (strlen(text) > LONGEST_TEXT)
        return false;
    add_plain(&plain, text);
    for (const char *at = buf_text(&plain); *at;)
        if (!take_part(out, &at))
            return false;
    return true;
}
