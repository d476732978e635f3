#include "base/buf.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Bytes bytes_of(const char *text) {
    return (Bytes){text, strlen(text)};
}

Bytes bytes_slice(Bytes bytes, size_t start, size_t end) {
    if (end > bytes.size)
        end = bytes.size;
    return start < end ? (Bytes){bytes.data + start, end - start} : (Bytes){"", 0};
}

Bytes bytes_trim(Bytes bytes) {
    size_t start = 0, end = bytes.size;
    while (start < end && isspace((unsigned char)bytes.data[start]))
        start++;
    while (start < end && isspace((unsigned char)bytes.data[end - 1]))
        end--;
    return bytes_slice(bytes, start, end);
}

bool bytes_equal(Bytes left, Bytes right) {
    return left.size == right.size && (!left.size || memcmp(left.data, right.data, left.size) == 0);
}

bool bytes_are(Bytes bytes, const char *text) {
    return bytes_equal(bytes, bytes_of(text));
}

bool bytes_start_with(Bytes bytes, const char *prefix) {
    return bytes_are(bytes_slice(bytes, 0, strlen(prefix)), prefix);
}

bool bytes_contain(Bytes bytes, const char *text) {
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}

bool bytes_next_line(Bytes *line, Bytes *rest) {
    if (!rest->size)
        return false;
    const char *end = memchr(rest->data, '\n', rest->size);
    size_t length = end ? (size_t)(end - rest->data) : rest->size;
    *line = (Bytes){rest->data, length && rest->data[length - 1] == '\r' ? length - 1 : length};
    *rest = bytes_slice(*rest, length + 1, rest->size);
    return true;
}

bool string_equal(const char *left, const char *right) {
    return left && right && strcmp(left, right) == 0;
}

bool string_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

char *buf_reserve(Buf *buf, size_t extra) {
    size_t needed = buf->size + extra + 1;
    if (!buf->data || needed > buf->capacity) {
        buf->capacity = needed > 2 * buf->capacity ? needed : 2 * buf->capacity;
        buf->data = xresize(buf->data, buf->capacity, 1);
        buf->data[buf->size] = '\0';
    }
    return buf->data + buf->size;
}

void buf_resize(Buf *buf, size_t size) {
    buf_reserve(buf, size > buf->size ? size - buf->size : 0);
    buf->size = size;
    buf->data[size] = '\0';
}

void buf_add(Buf *buf, Bytes bytes) {
    if (!bytes.size)
        return;
    memcpy(buf_reserve(buf, bytes.size), bytes.data, bytes.size);
    buf_resize(buf, buf->size + bytes.size);
}

void buf_add_char(Buf *buf, char byte) {
    buf_add(buf, (Bytes){&byte, 1});
}

void buf_add_text(Buf *buf, const char *text) {
    buf_add(buf, bytes_of(text));
}

void buf_format(Buf *buf, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(buf, format, arguments);
    va_end(arguments);
}

void buf_format_list(Buf *buf, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length <= 0)
        return;
    vsnprintf(buf_reserve(buf, (size_t)length), (size_t)length + 1, format, arguments);
    buf->size += (size_t)length;
}

void buf_end_line(Buf *buf) {
    if (buf->size && buf->data[buf->size - 1] != '\n')
        buf_add_char(buf, '\n');
}

Bytes buf_bytes(const Buf *buf) {
    return (Bytes){buf_text(buf), buf->size};
}

const char *buf_text(const Buf *buf) {
    return buf->data ? buf->data : "";
}

char *buf_finish(Buf *buf, Arena *arena) {
    char *text = arena_copy(arena, buf_text(buf), buf->size);
    buf_dispose(buf);
    return text;
}

void buf_dispose(Buf *buf) {
    free(buf->data);
    *buf = (Buf){0};
}
