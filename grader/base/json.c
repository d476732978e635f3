#include "base/json.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

void json_dispose(json_t **value) {
    json_decref(*value);
    *value = NULL;
}

json_t *json_text(const char *text_or_null) {
    if (!text_or_null)
        return json_null();
    json_t *string = json_string(text_or_null);
    if (string)
        return string;
    SCOPED(buf_dispose) Buf escaped = {0};
    text_escape(&escaped, bytes_of(text_or_null), SIZE_MAX);
    return json_string(buf_text(&escaped));
}

void json_put_text(json_t *object, const char *key, const char *text_or_null) {
    json_object_set_new(object, key, json_text(text_or_null));
}

void json_put_integer(json_t *object, const char *key, int64_t value) {
    json_object_set_new(object, key, json_integer(value));
}

json_t *json_number(double value) {
    if (fabs(value) < 1e15 && value == floor(value))
        return json_integer((int64_t)value);
    // The very largest would be written rounded up, and could not be read again.
    return fabs(value) < 1e308 ? json_real(value) : json_null();
}

void json_put_number(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, json_number(value));
}

void json_put_bool(json_t *object, const char *key, bool value) {
    json_object_set_new(object, key, json_boolean(value));
}

void json_put_time(json_t *object, const char *key, int64_t time) {
    SCOPED(arena_dispose) Arena arena = {0};
    json_put_text(object, key, clock_iso_text(&arena, time));
}

json_t *json_put_array(json_t *object, const char *key) {
    if (!json_is_array(json_object_get(object, key)))
        json_object_set_new(object, key, json_array());
    return json_object_get(object, key);
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

int64_t json_get_integer(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

double json_get_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

bool json_get_bool(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

// Not by strptime, as a commit may claim a year of any length.
int64_t json_get_time(const json_t *object, const char *key) {
    const char *text = json_get_text(object, key);
    int parts[6] = {0};
    for (size_t i = 0; text && *text && i < COUNT_OF(parts); i++) {
        char *end;
        parts[i] = (int)strtol(text, &end, 10);
        text = end + (*end != '\0');
    }
    struct tm fields = {.tm_year = parts[0] - 1900,
                        .tm_mon = parts[1] - 1,
                        .tm_mday = parts[2],
                        .tm_hour = parts[3],
                        .tm_min = parts[4],
                        .tm_sec = parts[5]};
    return text ? timegm(&fields) : 0;
}

void json_write(Buf *out, const json_t *value, size_t flags) {
    enum { LIKELY_SIZE = 8192 };
    flags |= JSON_ENCODE_ANY | JSON_REAL_PRECISION(15);
    size_t size = json_dumpb(value, buf_reserve(out, LIKELY_SIZE), LIKELY_SIZE, flags);
    if (size > LIKELY_SIZE)
        json_dumpb(value, buf_reserve(out, size), size, flags);
    buf_resize(out, out->size + size);
}
