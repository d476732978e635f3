#include "author/words.h"

#include "base/fs.h"
#include "base/json.h"
#include "base/lexer.h"
#include "base/text.h"
#include "base/units.h"

#include <ctype.h>

#define MAX_TYPED_FILE (16 * MIB)

bool read_typed_file(const char **out, Arena *arena, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf bytes = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (!fs_read(&bytes, path, MAX_TYPED_FILE, error))
        return fail_input(error, "%s", error_text(error));
    text_decode(&text, buf_bytes(&bytes), CODE_PAGE_WINDOWS);
    text_normalize_line_ends(&text);
    if (strlen(buf_text(&text)) != text.size || string_starts_with(buf_text(&text), "%PDF") ||
        string_starts_with(buf_text(&text), "{\\rtf"))
        return fail_input(error, "%s is not plain text; save it as that", path);
    *out = buf_finish(&text, arena);
    return true;
}

Strings lines_of(Arena *arena, const char *text) {
    Strings lines = {0};
    for (Bytes rest = bytes_of(text), line; bytes_next_line(&line, &rest);)
        *VEC_ADD(arena, &lines) = arena_copy(arena, line.data, line.size);
    return lines;
}

const char *lines_joined(Arena *arena, const Strings *lines, size_t start, size_t end) {
    Buf text = {0};
    for (size_t i = start; i < end; i++)
        buf_format(&text, "%s\n", lines->items[i]);
    return buf_finish(&text, arena);
}

bool is_blank(const char *text) {
    return !text[strspn(text, " \t\n")];
}

const char *trimmed(Arena *arena, const char *text) {
    Bytes inside = bytes_trim(bytes_of(text));
    return arena_copy(arena, inside.data, inside.size);
}

Strings words_of(Arena *arena, const char *text) {
    char *plain = arena_strdup(arena, text);
    for (char *at = plain; *at; at++) {
        if (at[0] == '\xc2' && at[1] == '\xa0')
            at[0] = at[1] = ' ';
        if (isascii(*at))
            *at = (char)(isalnum(*at) ? tolower(*at) : ' ');
    }
    Strings words = {0};
    strings_split(arena, &words, plain, " ");
    return words;
}

bool is_among(const char *word, const char *list) {
    return word_is_among(bytes_of(word), list);
}

const char *yaml_scalar(Arena *arena, const char *text) {
    bool plain = isalnum((unsigned char)text[0]) && !is_among(text, "null Null NULL") &&
                 !string_ends_with(text, " ");
    for (const char *at = text; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || strchr(" -_./+", *at));
    if (plain)
        return text;
    SCOPED(json_dispose) json_t *string = json_text(text);
    Buf quoted = {0};
    json_write(&quoted, string, JSON_ENCODE_ANY);
    return buf_finish(&quoted, arena);
}

const char *yaml_pattern(Arena *arena, const char *text) {
    Buf inside = {0};
    for (const char *at = text; *at; at++)
        buf_format(&inside, "%c%.*s", *at, *at == '\'', at);
    return arena_format(arena, "'%s'", buf_finish(&inside, arena));
}
