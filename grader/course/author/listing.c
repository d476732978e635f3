#include "author/listing.h"

#include "author/words.h"
#include "base/text.h"

#include <stdint.h>

// What follows `number` at the start of the line, or NULL.
static const char *after_number(const char *line, size_t number) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", number);
    line += strspn(line, " \t");
    line += strspn(line, "0");
    if (!string_starts_with(line, digits))
        return NULL;
    line += strlen(digits);
    return line + (*line && strchr(".:|", *line));
}

static bool is_number(const char *line, size_t number) {
    const char *rest = after_number(line, number);
    return rest && is_blank(rest);
}

static size_t next_filled(const Strings *lines, size_t index) {
    while (index < lines->count && is_blank(lines->items[index]))
        index++;
    return index;
}

// The code is the table cell beside the numbers, so it may start after the last one and a tab.
static void drop_column(Strings *out, Arena *arena, const Strings *lines) {
    size_t index = next_filled(lines, 0), number = 1;
    for (; index < lines->count && is_number(lines->items[index], number); number++)
        index = next_filled(lines, index + 1);
    for (size_t first = index; index < lines->count; index++) {
        const char *rest = index == first ? after_number(lines->items[index], number) : NULL;
        *VEC_ADD(arena, out) = rest && *rest == '\t' ? rest + 1 : lines->items[index];
    }
}

static void drop_own_lines(Strings *out, Arena *arena, const Strings *lines) {
    size_t number = 1;
    VEC_EACH (line, lines)
        if (is_number(*line, number))
            number++;
        else
            *VEC_ADD(arena, out) = *line;
}

static bool drop_prefixes(Strings *out, Arena *arena, const Strings *lines, Error *error) {
    size_t number = 1;
    VEC_EACH (line, lines) {
        if (is_blank(*line))
            continue;
        const char *rest = after_number(*line, number);
        if (!rest)
            return fail_input(error,
                              "the lines are numbered, but \"%s\" stands where line %zu should; "
                              "copy the code again",
                              text_shown(arena, *line), number);
        *VEC_ADD(arena, out) = rest;
        number++;
    }
    return true;
}

bool listing_clean(const char **out, Arena *arena, const Strings *lines, Error *error) {
    size_t first = next_filled(lines, 0), second = next_filled(lines, first + 1);
    Strings code = {0};
    if (first == lines->count || !after_number(lines->items[first], 1))
        code = *lines;
    else if (!is_number(lines->items[first], 1)) {
        if (!drop_prefixes(&code, arena, lines, error))
            return false;
    } else if (second < lines->count && after_number(lines->items[second], 2)) {
        size_t third = next_filled(lines, second + 1);
        bool prefixed = !is_number(lines->items[second], 2) && third < lines->count &&
                        after_number(lines->items[third], 3);
        if (!prefixed)
            drop_column(&code, arena, lines);
        else if (!drop_prefixes(&code, arena, lines, error))
            return false;
    } else
        drop_own_lines(&code, arena, lines);
    *out = listing_trim(arena, &code);
    return true;
}

const char *listing_trim(Arena *arena, const Strings *lines) {
    size_t first = next_filled(lines, 0), end = first, shared = SIZE_MAX;
    for (size_t i = first; i < lines->count; i = next_filled(lines, i + 1)) {
        size_t same = 0, indent = strspn(lines->items[i], " \t");
        while (same < indent && lines->items[i][same] == lines->items[first][same])
            same++;
        shared = same < shared ? same : shared;
        end = i + 1;
    }
    Buf text = {0};
    for (size_t i = first; i < end; i++)
        buf_format(&text, "%s\n", is_blank(lines->items[i]) ? "" : lines->items[i] + shared);
    return buf_finish(&text, arena);
}
