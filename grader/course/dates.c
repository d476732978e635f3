#include "course/dates.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#include <ctype.h>
#include <strings.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

static struct tm local_time(const char *zone, int64_t time, char *abbreviation, size_t size) {
    const char *present = getenv("TZ");
    SCOPED(string_dispose) char *saved = present ? xstrdup(present) : NULL;
    setenv("TZ", zone, 1);
    tzset();
    struct tm fields = {0};
    localtime_r(&(time_t){time}, &fields);
    if (abbreviation)
        snprintf(abbreviation, size, "%s", fields.tm_zone ? fields.tm_zone : "");
    if (saved)
        setenv("TZ", saved, 1);
    else
        unsetenv("TZ");
    tzset();
    return fields;
}

static long offset_at(const char *zone, int64_t time) {
    return local_time(zone, time, NULL, 0).tm_gmtoff;
}

const char *date_format(Arena *arena, const char *zone, int64_t time) {
    char abbreviation[16], text[64] = "";
    struct tm fields = local_time(zone, time, abbreviation, sizeof abbreviation);
    strftime(text, sizeof text, "%Y-%m-%d %H:%M:%S", &fields);
    return arena_format(arena, "%s %s", text, abbreviation);
}

static const char *zone_folder(void) {
    const char *folder = getenv("TZDIR");
    return folder && folder[0] ? folder : "/usr/share/zoneinfo";
}

// The folder also holds tables, this machine's own zone and copies with leap seconds; their
// names start in lower case.
static bool is_zone(Arena *arena, const char *name) {
    SCOPED(buf_dispose) Buf rules = {0};
    SCOPED(error_dispose) Error ignored = {0};
    return isupper((unsigned char)name[0]) && path_stays_inside(name) &&
           fs_read(&rules, path_join(arena, zone_folder(), name), MIB, &ignored) &&
           bytes_start_with(buf_bytes(&rules), "TZif");
}

static const char *nearest_zone(Arena *arena, const char *name) {
    SCOPED(error_dispose) Error ignored = {0};
    Strings files = {0}, zones = {0}, cities = {0};
    fs_list_tree(&files, arena, zone_folder(), &ignored);
    VEC_EACH (file, &files) {
        if (isupper((unsigned char)**file) && strchr(*file, '/')) {
            *VEC_ADD(arena, &zones) = *file;
            *VEC_ADD(arena, &cities) = path_name(*file);
        }
    }
    const char *city = text_closest(path_name(name), cities.items, cities.count);
    for (size_t i = 0; strlen(name) > strlen("UTC+1") && i < cities.count; i++)
        if (cities.items[i] == city)
            return zones.items[i];
    return NULL;
}

bool node_zone(const char **out, const Node *node, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (!node_string(out, node, error))
        return false;
    if (!node || string_equal(*out, "UTC"))
        return true;
    if (string_equal(*out, "EST") || string_equal(*out, "MST"))
        return fail_at(error, node, "%s never changes to summer time; name a city, such as %s",
                       *out, **out == 'E' ? "America/New_York" : "America/Denver");
    if (is_zone(&arena, *out))
        return true;
    if (!fs_is_folder(zone_folder()))
        return fail_at(error, node, "this machine has no time zones; install the package tzdata");
    const char *nearest = nearest_zone(&arena, *out);
    if (nearest)
        return fail_at(error, node, "unknown time zone \"%s\"; did you mean \"%s\"?", *out,
                       nearest);
    return fail_at(error, node, "unknown time zone \"%s\"; use a name such as Europe/Berlin", *out);
}

typedef struct {
    int64_t reading; // the clock's face, as if it were UTC
    bool has_time, has_offset;
    int offset;
} WrittenDate;

static bool take(const char **at, const char *any_of) {
    bool found = **at && strchr(any_of, **at);
    *at += found;
    return found;
}

static bool take_number(int *out, const char **at, int fewest_digits, int most_digits, int most) {
    int digits = 0;
    for (*out = 0; digits < most_digits && isdigit((unsigned char)**at); digits++)
        *out = *out * 10 + *(*at)++ - '0';
    return digits >= fewest_digits && *out <= most;
}

static bool take_day(WrittenDate *date, const char **at) {
    int year, month, day;
    if (!take_number(&year, at, 4, 4, 9999) || !take(at, "-") ||
        !take_number(&month, at, 1, 2, 12) || !take(at, "-") || !take_number(&day, at, 1, 2, 31))
        return false;
    struct tm fields = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    date->reading = timegm(&fields);
    return year > 1970 && fields.tm_mon == month - 1;
}

static bool take_time(WrittenDate *date, const char **at) {
    int hours, minutes, seconds = 0, fraction;
    if (!take_number(&hours, at, 1, 2, 24) || !take(at, ":") ||
        !take_number(&minutes, at, 2, 2, 59))
        return false;
    if (take(at, ":") && (!take_number(&seconds, at, 2, 2, 59) ||
                          (take(at, ".") && !take_number(&fraction, at, 1, 9, INT32_MAX))))
        return false;
    seconds += hours * HOUR + minutes * MINUTE;
    date->reading += seconds;
    date->has_time = true;
    return seconds <= DAY;
}

static bool parse_offset(WrittenDate *date, const char *at) {
    date->has_offset = *at;
    if (!*at || strcasecmp(at, "Z") == 0 || strcasecmp(at, "UTC") == 0)
        return true;
    int sign = *at == '-' ? -1 : 1, hours, minutes = 0;
    if (!take(&at, "+-") || !take_number(&hours, &at, 1, 2, 14))
        return false;
    if ((take(&at, ":") || *at) && !take_number(&minutes, &at, 2, 2, 59))
        return false;
    date->offset = sign * (hours * HOUR + minutes * MINUTE);
    return !*at;
}

static bool parse_date(WrittenDate *date, const char *at) {
    if (!take_day(date, &at))
        return false;
    if (!*at)
        return true;
    if (!take(&at, "Tt "))
        return false;
    at += strspn(at, " ");
    return take_time(date, &at) && parse_offset(date, at + strspn(at, " "));
}

static const char *with_offset(Arena *arena, const char *text, long offset) {
    return arena_format(arena, "%s %c%02ld:%02ld", text, offset < 0 ? '-' : '+',
                        labs(offset) / HOUR, labs(offset) % HOUR / MINUTE);
}

// Near a clock change a reading is under the offset before it, after it, both or neither.
static bool resolve(int64_t *out, const Node *node, WrittenDate date, const char *zone,
                    DayEdge edge, Error *error) {
    long before = offset_at(zone, date.reading - DAY), after = offset_at(zone, date.reading + DAY);
    bool fits_before = offset_at(zone, date.reading - before) == before;
    bool fits_after = offset_at(zone, date.reading - after) == after;
    if (before == after || fits_before != fits_after) {
        *out = date.reading - (fits_before ? before : after);
        return true;
    }
    if (!date.has_time) {
        *out = date.reading - (edge == DAY_START ? before : after);
        return true;
    }
    SCOPED(arena_dispose) Arena arena = {0};
    return fail_at(error, node,
                   "%s %s in %s, because the clocks change; choose another time, or write \"%s\" "
                   "or \"%s\"",
                   node->text, fits_before ? "happens twice" : "does not exist", zone,
                   with_offset(&arena, node->text, before), with_offset(&arena, node->text, after));
}

bool node_date(int64_t *out, const Node *node, const char *zone, DayEdge edge, Error *error) {
    const char *text = NULL;
    if (!node_string(&text, node, error))
        return false;
    if (!text)
        return true;
    WrittenDate date = {0};
    if (!parse_date(&date, text))
        return fail_at(error, node,
                       "\"%s\" is not a date; write year-month-day and a 24-hour time, as in "
                       "2026-10-31 20:00",
                       text);
    if (!date.has_time && edge == DAY_END)
        date.reading += DAY - 1;
    if (!date.has_offset)
        return resolve(out, node, date, zone, edge, error);
    *out = date.reading - date.offset;
    return true;
}
