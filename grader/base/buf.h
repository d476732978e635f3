// Bytes with their length, because a program's output may hold NUL.
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include "base/memory.h"

#include <stdarg.h>

// A view of bytes that something else owns.
typedef struct {
    const char *data;
    size_t size;
} Bytes;

Bytes bytes_of(const char *text);
// Bounds are clamped. An empty slice does not point into `bytes`.
Bytes bytes_slice(Bytes bytes, size_t start, size_t end);
// Without leading and trailing white space.
Bytes bytes_trim(Bytes bytes);
bool bytes_equal(Bytes left, Bytes right);
bool bytes_are(Bytes bytes, const char *text);
bool bytes_start_with(Bytes bytes, const char *prefix);
bool bytes_contain(Bytes bytes, const char *text);
// Takes the first line off `rest`, without its LF or CRLF. False when nothing is left.
bool bytes_next_line(Bytes *line, Bytes *rest);

bool string_equal(const char *left, const char *right);
bool string_starts_with(const char *text, const char *prefix);
bool string_ends_with(const char *text, const char *suffix);

// A growable buffer. Starts as {0}; once it holds anything, a NUL follows the last byte.
typedef struct {
    char *data;
    size_t size, capacity;
} Buf;

// Makes room for `extra` more bytes and returns where they go; buf_resize then takes them in.
char *buf_reserve(Buf *buf, size_t extra) __attribute__((returns_nonnull));
void buf_resize(Buf *buf, size_t size);
void buf_add(Buf *buf, Bytes bytes);
void buf_add_char(Buf *buf, char byte);
void buf_add_text(Buf *buf, const char *text);
void buf_format(Buf *buf, const char *format, ...) PRINTF_LIKE(2, 3);
void buf_format_list(Buf *buf, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
// Adds a line end unless the buffer is empty or has one.
void buf_end_line(Buf *buf);
Bytes buf_bytes(const Buf *buf);
const char *buf_text(const Buf *buf) __attribute__((returns_nonnull));
// Moves the text into the arena and leaves the buffer empty.
char *buf_finish(Buf *buf, Arena *arena) __attribute__((returns_nonnull));
void buf_dispose(Buf *buf);

#endif
