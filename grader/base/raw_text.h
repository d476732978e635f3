// Paths and arguments, which may be any bytes but NUL, through JSON and back unchanged. It is for
// files that only pargrade reads: each byte becomes the character with its number.
#ifndef BASE_RAW_TEXT_H
#define BASE_RAW_TEXT_H

#include "base/json.h"
#include "base/vec.h"

json_t *json_raw_text(const char *text_or_null);
json_t *json_raw_texts(const Strings *texts);
// NULL unless the value is a string.
const char *json_to_raw_text(Arena *arena, const json_t *value);
Strings json_to_raw_texts(Arena *arena, const json_t *values);

#endif
