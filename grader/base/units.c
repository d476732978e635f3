#include "base/units.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    double factor;
} Unit;

const char *with_plain_spaces(Arena *arena, const char *text) {
    static const char *const spaces[] = {"\t",     "\u00a0", "\u2002", "\u2003", "\u2007",
                                         "\u2009", "\u200a", "\u202f", "\u3000"};
    char *plain = arena_strdup(arena, text), *end = plain;
    while (*text) {
        size_t size = 0;
        for (size_t i = 0; i < COUNT_OF(spaces); i++)
            size = strncmp(text, spaces[i], strlen(spaces[i])) ? size : strlen(spaces[i]);
        *end++ = *(size ? " " : text);
        text += size ? size : 1;
    }
    *end = '\0';
    return plain;
}

bool parse_integer(int64_t *out, const char *text) {
    char *end;
    errno = 0;
    *out = strtoll(text, &end, 10);
    return end != text && !*end && !errno && !isspace((unsigned char)text[0]);
}

static const char *parse_leading_number(double *out, const char *text) {
    char *end;
    *out = strtod(text, &end);
    bool decimal = (size_t)(end - text) <= strspn(text, "+-.0123456789eE");
    return end != text && decimal && isfinite(*out) ? end : NULL;
}

bool parse_number(double *out, const char *text) {
    const char *rest = parse_leading_number(out, text);
    return rest && !*rest;
}

static bool parse_with_unit(double *out, const char *text, const Unit *units, size_t count) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *rest = parse_leading_number(out, with_plain_spaces(&arena, text));
    if (!rest || *out < 0)
        return false;
    rest += strspn(rest, " ");
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(rest, units[i].name) == 0) {
            *out *= units[i].factor;
            return *out < 1e18;
        }
    }
    return false;
}

bool parse_duration(double *seconds, const char *text) {
    static const Unit units[] = {{"", 1},        {"ms", 1e-3},    {"s", 1},    {"sec", 1},
                                 {"second", 1},  {"seconds", 1},  {"m", 60},   {"min", 60},
                                 {"minute", 60}, {"minutes", 60}, {"h", 3600}, {"hour", 3600},
                                 {"hours", 3600}};
    return parse_with_unit(seconds, text, units, COUNT_OF(units));
}

bool parse_size(size_t *bytes, const char *text) {
    static const Unit units[] = {{"B", 1},     {"K", KIB},   {"KiB", KIB},         {"kB", 1e3},
                                 {"M", MIB},   {"MiB", MIB}, {"MB", 1e6},          {"G", GIB},
                                 {"GiB", GIB}, {"GB", 1e9},  {"TiB", 1024.0 * GIB}};
    double value;
    if (!parse_with_unit(&value, text, units, COUNT_OF(units)))
        return false;
    *bytes = (size_t)value;
    return true;
}

const char *format_duration(Arena *arena, double seconds) {
    long whole = lround(seconds);
    if (whole >= 3600)
        return arena_format(arena, "%ld h %ld min", whole / 3600, whole % 3600 / 60);
    if (whole >= 120)
        return arena_format(arena, "%ld min %ld s", whole / 60, whole % 60);
    if (seconds < 0.095)
        return arena_format(arena, "%.3g ms", seconds * 1e3);
    return arena_format(arena, "%g s", seconds < 10 ? round(seconds * 10) / 10 : (double)whole);
}

const char *format_size(Arena *arena, size_t bytes) {
    static const char *const names[] = {"B", "KiB", "MiB", "GiB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 1024 && unit + 1 < COUNT_OF(names); unit++)
        value /= 1024;
    return arena_format(arena, "%g %s", round(value * 10) / 10, names[unit]);
}
