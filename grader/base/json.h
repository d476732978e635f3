// Short ways to read and write jansson objects. Readers take NULL and wrong types calmly.
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/buf.h"

#include <jansson.h>
#include <stdint.h>

void json_dispose(json_t **value);

// A string that is always valid: bytes that are not UTF-8 are escaped.
json_t *json_text(const char *text_or_null);
// A whole number is written without a fraction.
json_t *json_number(double value);
void json_put_text(json_t *object, const char *key, const char *text_or_null);
void json_put_integer(json_t *object, const char *key, int64_t value);

void json_put_number(json_t *object, const char *key, double value);
void json_put_bool(json_t *object, const char *key, bool value);
// As "2026-10-31T23:59:00Z", from seconds since 1970; 0 is null.
void json_put_time(json_t *object, const char *key, int64_t time);
// The array under `key`, which is made if absent.
json_t *json_put_array(json_t *object, const char *key);

// NULL, 0 or false when the key is absent.
const char *json_get_text(const json_t *object, const char *key);
int64_t json_get_integer(const json_t *object, const char *key);
double json_get_number(const json_t *object, const char *key);
bool json_get_bool(const json_t *object, const char *key);
int64_t json_get_time(const json_t *object, const char *key);

// `flags` are jansson's.
void json_write(Buf *out, const json_t *value, size_t flags);

#endif
