#include "base/compact_json.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST = 32, MOST_DIGITS = 18, KEY_SIZE = 64 };

typedef struct {
    const char *at, *end;
} Cursor;

static bool take(Cursor *cursor, const char *word) {
    size_t size = strlen(word);
    bool found = (size_t)(cursor->end - cursor->at) >= size && memcmp(cursor->at, word, size) == 0;
    cursor->at += found ? size : 0;
    return found;
}

static json_t *read_with_jansson(const char *start, const char *end) {
    return json_loadb(start, (size_t)(end - start), JSON_DECODE_ANY, NULL);
}

// From after its first quote. True if it is whole; `*plain` if it is ASCII without escapes.
static bool take_string(Bytes *inside, bool *plain, Cursor *cursor) {
    const char *at = cursor->at;
    *plain = true;
    for (; at < cursor->end && *at != '"'; at++) {
        *plain = *plain && *at != '\\' && (unsigned char)*at >= ' ' && (unsigned char)*at <= '~';
        at += *at == '\\' && at + 1 < cursor->end;
    }
    *inside = (Bytes){cursor->at, (size_t)(at - cursor->at)};
    cursor->at = at;
    return take(cursor, "\"");
}

static json_t *read_string(Cursor *cursor) {
    Bytes text;
    bool plain;
    if (!take_string(&text, &plain, cursor))
        return NULL;
    return plain ? json_stringn_nocheck(text.data, text.size)
                 : read_with_jansson(text.data - 1, cursor->at);
}

static json_t *read_number(Cursor *cursor) {
    const char *start = cursor->at;
    json_int_t value = 0;
    for (; cursor->at < cursor->end && isdigit((unsigned char)*cursor->at) &&
           cursor->at - start < MOST_DIGITS;
         cursor->at++)
        value = 10 * value + (*cursor->at - '0');
    const char *whole_end = cursor->at;
    while (cursor->at < cursor->end && *cursor->at && strchr("0123456789+-.eE", *cursor->at))
        cursor->at++;
    bool plain =
        cursor->at == whole_end && whole_end > start && (*start != '0' || whole_end == start + 1);
    return plain ? json_integer(value) : read_with_jansson(start, cursor->at);
}

static json_t *read_value(Cursor *cursor, int depth);

static bool read_member(json_t *container, Cursor *cursor, int depth) {
    Bytes key;
    bool plain;
    if (json_is_array(container))
        return json_array_append_new(container, read_value(cursor, depth)) == 0;
    if (!take(cursor, "\"") || !take_string(&key, &plain, cursor) || !plain ||
        key.size >= KEY_SIZE || !take(cursor, ":"))
        return false;
    char name[KEY_SIZE];
    memcpy(name, key.data, key.size);
    name[key.size] = '\0';
    return json_object_set_new_nocheck(container, name, read_value(cursor, depth)) == 0;
}

static json_t *read_members(json_t *container, Cursor *cursor, const char *closer, int depth) {
    bool sound = depth < DEEPEST;
    for (bool first = true; sound && !take(cursor, closer); first = false)
        sound = (first || take(cursor, ",")) && read_member(container, cursor, depth + 1);
    if (!sound)
        json_decref(container);
    return sound ? container : NULL;
}

static json_t *read_value(Cursor *cursor, int depth) {
    return take(cursor, "\"")      ? read_string(cursor)
           : take(cursor, "{")     ? read_members(json_object(), cursor, "}", depth)
           : take(cursor, "[")     ? read_members(json_array(), cursor, "]", depth)
           : take(cursor, "false") ? json_false()
           : take(cursor, "true")  ? json_true()
           : take(cursor, "null")  ? json_null()
                                   : read_number(cursor);
}

json_t *compact_json_read(Bytes text) {
    Cursor cursor = {text.data, text.data + text.size};
    json_t *value = bytes_start_with(text, "{") ? read_value(&cursor, 0) : NULL;
    if (value && cursor.at == cursor.end)
        return value;
    json_decref(value);
    return json_loadb(text.data, text.size, 0, NULL);
}
