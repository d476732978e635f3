#include "course/dates.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "course/written_date.h"

#include <ctype.h>
#include <glib.h>

enum { MINUTE = 60, HOUR = 3600, DAY = 86400 };

static void release_zone(void *rules) {
    g_time_zone_unref(rules);
}

void date_keep_zone(Arena *arena, const char *zone) {
    arena_adopt(arena, g_time_zone_new(zone), release_zone);
}

// What a zone's clocks keep at some time.
typedef struct {
    long offset;
    char abbreviation[16];
} Clocks;

static Clocks clocks_at(const char *zone, int64_t time) {
    g_autoptr(GTimeZone) rules = g_time_zone_new(zone);
    int interval = g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, time);
    Clocks clocks = {.offset = g_time_zone_get_offset(rules, interval)};
    g_strlcpy(clocks.abbreviation, g_time_zone_get_abbreviation(rules, interval),
              sizeof clocks.abbreviation);
    // Where a zone's file gives Ireland's winters as a rule, GLib makes them two hours ahead.
    if (string_equal(clocks.abbreviation, "GMT"))
        clocks.offset = 0;
    return clocks;
}

static long offset_at(const char *zone, int64_t time) {
    return clocks_at(zone, time).offset;
}

static bool clocks_change_between(const char *zone, int64_t from, int64_t to) {
    g_autoptr(GTimeZone) rules = g_time_zone_new(zone);
    return g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, from) !=
           g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL, to);
}

// Where the clocks skip or repeat that time of day, the later reading counts.
int64_t date_add_days(const char *zone, int64_t time, int days) {
    int64_t later = time + (int64_t)days * DAY;
    // This is asked for every late attempt, and nearly always ends here.
    if (!days || (days > 0 && !clocks_change_between(zone, time, later + DAY)))
        return later;
    int64_t reading = later + offset_at(zone, time);
    long before = offset_at(zone, reading - DAY), after = offset_at(zone, reading + DAY);
    return reading -
           (before == after || offset_at(zone, reading - after) == after ? after : before);
}

const char *date_format(Arena *arena, const char *zone, int64_t time) {
    Clocks clocks = clocks_at(zone, time);
    WrittenDate local = {.reading = time + clocks.offset};
    return arena_format(arena, "%s %s", written_date_iso(arena, &local), clocks.abbreviation);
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

static const char *with_offset(Arena *arena, const char *text, long offset) {
    return arena_format(arena, "%s %c%02ld:%02ld", text, offset < 0 ? '-' : '+',
                        labs(offset) / HOUR, labs(offset) % HOUR / MINUTE);
}

// Near a clock change a reading is under the offset before it, after it, both or neither.
typedef struct {
    long before, after;
    bool fits_before, fits_after;
} Offsets;

static Offsets offsets_near(const char *zone, int64_t reading) {
    long before = offset_at(zone, reading - DAY), after = offset_at(zone, reading + DAY);
    return (Offsets){before, after, offset_at(zone, reading - before) == before,
                     offset_at(zone, reading - after) == after};
}

static bool resolve(int64_t *out, const char *text, const WrittenDate *date, const char *zone,
                    DayEdge edge, Error *error) {
    Offsets near = offsets_near(zone, date->reading);
    if (near.before == near.after || near.fits_before != near.fits_after) {
        *out = date->reading - (near.fits_before ? near.before : near.after);
        return true;
    }
    if (!date->has_time) {
        *out = date->reading - (edge == DAY_START ? near.before : near.after);
        return true;
    }
    SCOPED(arena_dispose) Arena arena = {0};
    text = text_shown(&arena, text);
    return fail_input(error,
                      "%s %s in %s, because the clocks change; choose another time, or write "
                      "\"%s\" or \"%s\"",
                      text, near.fits_before ? "happens twice" : "does not exist", zone,
                      with_offset(&arena, text, near.before),
                      with_offset(&arena, text, near.after));
}

static bool is_called(const char *zone, int64_t time, const char *name) {
    Clocks clocks = clocks_at(zone, time);
    const char *known = clocks.abbreviation;
    // ET is EST or EDT, whichever holds.
    return string_equal(name, known) ||
           (strlen(name) == 2 && strlen(known) == 3 && name[0] == known[0] && name[1] == known[2] &&
            strchr("SD", known[1]));
}

// The one time at which the clocks of `zone` show `reading` under that name.
static bool find_called(int64_t *out, const char *zone, int64_t reading, const char *name) {
    Offsets near = offsets_near(zone, reading);
    bool before = near.fits_before && is_called(zone, reading - near.before, name);
    bool after = near.fits_after && is_called(zone, reading - near.after, name);
    *out = reading - (before ? near.before : near.after);
    return before != after || (before && near.before == near.after);
}

// Most abbreviations belong to several zones, and a winter's is often written in summer. So one
// counts only if it holds on that day: in the course's zone, or in the only zone that has it.
static bool resolve_named(int64_t *out, const char *text, const WrittenDate *date, const char *zone,
                          Error *error) {
    static const char *const ONE_MEANING[][3] = {{"Z", "UTC", "UTC"},
                                                 {"UTC", "UTC", "UTC"},
                                                 {"GMT", "Europe/London", "GMT"},
                                                 {"AOE", "Etc/GMT+12", "-12"},
                                                 {"CET", "Europe/Berlin", "CET"},
                                                 {"MEZ", "Europe/Berlin", "CET"},
                                                 {"CEST", "Europe/Berlin", "CEST"},
                                                 {"MESZ", "Europe/Berlin", "CEST"},
                                                 {"EDT", "America/New_York", "EDT"},
                                                 {"MDT", "America/Denver", "MDT"},
                                                 {"PDT", "America/Los_Angeles", "PDT"}};
    if (find_called(out, zone, date->reading, date->zone))
        return true;
    for (size_t i = 0; i < COUNT_OF(ONE_MEANING); i++)
        if (string_equal(date->zone, ONE_MEANING[i][0]) &&
            find_called(out, ONE_MEANING[i][1], date->reading, ONE_MEANING[i][2]))
            return true;
    SCOPED(arena_dispose) Arena arena = {0};
    return fail_input(error,
                      "in \"%s\", %s is ambiguous: it is not the time that %s keeps then; leave it "
                      "out, or give an offset, as in \"%s\"",
                      text_shown(&arena, text), date->zone, zone,
                      with_offset(&arena, written_date_iso(&arena, date),
                                  offsets_near(zone, date->reading).before));
}

bool date_parse(int64_t *out, const char *text, const char *zone, DayEdge edge, Error *error) {
    WrittenDate date;
    if (!written_date_read(&date, text, error))
        return false;
    if (edge == DAY_END && (!date.has_time || date.midnight))
        date.reading += date.midnight ? DAY : DAY - 1;
    if (date.zone[0])
        return resolve_named(out, text, &date, zone, error);
    if (!date.has_offset)
        return resolve(out, text, &date, zone, edge, error);
    *out = date.reading - date.offset;
    return true;
}

bool date_parse_earliest(int64_t *out, const char *text, const char *zone, Error *error) {
    WrittenDate date;
    if (!written_date_read(&date, text, error))
        return false;
    Offsets near = offsets_near(zone, date.reading);
    *out = date.reading - near.before;
    return (near.fits_before && !date.has_offset && !date.zone[0]) ||
           date_parse(out, text, zone, DAY_START, error);
}

bool node_date(int64_t *out, const Node *node, const char *zone, DayEdge edge, Error *error) {
    const char *text = NULL;
    if (!node_string(&text, node, error))
        return false;
    return !text || date_parse(out, text, zone, edge, error) ||
           fail_at(error, node, "%s", error_text(error));
}
