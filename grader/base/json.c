#include "base/json.h"

#include "base/text.h"

#include <math.h>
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

void json_put_number(json_t *object, const char *key, double value) {
    if (fabs(value) < 1e15 && value == floor(value))
        json_put_integer(object, key, (int64_t)value);
    else
        json_object_set_new(object, key, isfinite(value) ? json_real(value) : json_null());
}

void json_put_bool(json_t *object, const char *key, bool value) {
    json_object_set_new(object, key, json_boolean(value));
}

void json_put_time(json_t *object, const char *key, int64_t time) {
    char text[32];
    struct tm fields;
    bool known = time && gmtime_r(&(time_t){time}, &fields) &&
                 strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    json_put_text(object, key, known ? text : NULL);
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

static int add_piece(const char *piece, size_t size, void *out) {
    buf_add(out, (Bytes){piece, size});
    return 0;
}

void json_write(Buf *out, const json_t *value, size_t flags) {
    json_dump_callback(value, add_piece, out, flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}
