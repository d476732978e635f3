#include "base/raw_text.h"

#include "base/text.h"

json_t *json_raw_text(const char *text_or_null) {
    SCOPED(buf_dispose) Buf wide = {0};
    if (!text_or_null)
        return json_null();
    for (const char *byte = text_or_null; *byte; byte++)
        utf8_add(&wide, (unsigned char)*byte);
    return json_string(buf_text(&wide));
}

json_t *json_raw_texts(const Strings *texts) {
    json_t *values = json_array();
    VEC_EACH (text, texts)
        json_array_append_new(values, json_raw_text(*text));
    return values;
}

const char *json_to_raw_text(Arena *arena, const json_t *value) {
    if (!json_is_string(value))
        return NULL;
    Buf text = {0};
    Bytes rest = bytes_of(json_string_value(value));
    uint32_t code;
    for (size_t length; rest.size && (length = utf8_decode(&code, rest));) {
        buf_add_char(&text, (char)code);
        rest = bytes_slice(rest, length, rest.size);
    }
    return buf_finish(&text, arena);
}

Strings json_to_raw_texts(Arena *arena, const json_t *values) {
    Strings texts = {0};
    size_t index;
    const json_t *value;
    json_array_foreach (values, index, value)
        if (json_is_string(value))
            *VEC_ADD(arena, &texts) = json_to_raw_text(arena, value);
    return texts;
}
