// Numbers, durations and sizes, read from text and written for people.
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include "base/memory.h"

#include <stdint.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define GIB ((size_t)1 << 30)

// With a plain space for each of the others that word processors and web pages put into a phrase.
const char *with_plain_spaces(Arena *arena, const char *text);

// Each takes the whole text or returns false.
bool parse_integer(int64_t *out, const char *text);
// A finite decimal number.
bool parse_number(double *out, const char *text);
// "10s", "1.5 min", "500ms", "2h", "10.0 seconds"; a bare number is seconds.
bool parse_duration(double *seconds, const char *text);
// "1GiB", "512 MiB", "100MB", "64k". It needs a unit; K, M and G alone are binary.
bool parse_size(size_t *bytes, const char *text);

// "0.4 s", "10 s", "3 min 20 s".
const char *format_duration(Arena *arena, double seconds);
// "512 B", "1.5 MiB".
const char *format_size(Arena *arena, size_t bytes);

#endif
