#include "pages/place.h"

#include "base/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { QUOTED_BYTES = 160 };

static bool is_word_character(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

// `offset` turns the line that goes with this name into one of the excerpt.
static void look_for(Place *best, const char *text, const Excerpt *source, const char *name,
                     int offset) {
    size_t length = strlen(name);
    for (const char *at = text; length && (at = strstr(at, name)); at++) {
        char *end;
        if ((at > text && (is_word_character(at[-1]) || strchr("-.", at[-1]))) ||
            at[length] != ':' || !isdigit((unsigned char)at[length + 1]))
            continue;
        long line = strtol(at + length + 1, &end, 10);
        if (*end == ':' && isdigit((unsigned char)end[1]))
            end += 1 + strspn(end + 1, "0123456789");
        if (line < INT_MAX / 2 && (!best->source || (size_t)(at - text) < best->start))
            *best = (Place){source, (int)line + offset, (size_t)(at - text), (size_t)(end - text)};
        return;
    }
}

bool place_find(Place *out, Arena *arena, const char *text, const Excerpts *sources) {
    *out = (Place){0};
    VEC_EACH (source, sources) {
        look_for(out, text, source, source->name, -source->lines_before);
        VEC_EACH (seam, &source->seams)
            look_for(out, text, source, excerpt_seam_name(arena, source, seam),
                     seam->line - 1 - source->lines_before);
    }
    return out->source != NULL;
}

const char *place_name(Arena *arena, const Place *place) {
    Position position = excerpt_position(arena, place->source, place->line);
    return arena_format(arena, "%s:%d", position.file, position.line);
}

const char *place_quote(Arena *arena, const Place *place) {
    Bytes line, rest = place->source->text;
    for (int number = 1; bytes_next_line(&line, &rest); number++) {
        if (number != place->line)
            continue;
        Buf quote = {0};
        text_escape(&quote, bytes_trim(line), QUOTED_BYTES);
        return buf_finish(&quote, arena);
    }
    return NULL;
}

const char *place_anchor(Arena *arena, const Excerpts *sources, const Place *place) {
    return arena_format(arena, "line-%d-%d", (int)(place->source - sources->items) + 1,
                        place->line);
}

int place_line_count(const Excerpt *source) {
    Bytes text = source->text;
    return count_line_ends(text) + (text.size && text.data[text.size - 1] != '\n');
}

// A definition starts at the margin, and has the function's name before its first parenthesis.
static Bytes defined_in(Bytes line) {
    const char *open = line.size ? memchr(line.data, '(', line.size) : NULL;
    if (!open || !is_word_character(line.data[0]))
        return (Bytes){0};
    Bytes before = bytes_trim((Bytes){line.data, (size_t)(open - line.data)});
    size_t start = before.size;
    while (start && is_word_character(before.data[start - 1]))
        start--;
    return bytes_slice(before, start, before.size);
}

const char *place_function(Arena *arena, const Place *place) {
    Bytes name = bytes_of(""), line, rest = place->source->text;
    long depth = 0;
    for (int number = 1; number <= place->line && bytes_next_line(&line, &rest); number++) {
        if (depth <= 0 && defined_in(line).size)
            name = defined_in(line);
        for (size_t i = 0; i < line.size; i++)
            depth += (line.data[i] == '{') - (line.data[i] == '}');
    }
    return arena_copy(arena, name.data, name.size);
}
