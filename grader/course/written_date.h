// A date as it is spelt in ISO 8601, English or German, before any time zone is applied.
#ifndef COURSE_WRITTEN_DATE_H
#define COURSE_WRITTEN_DATE_H

#include "base/error.h"

#include <stdint.h>

typedef struct {
    int64_t reading; // the clock's face, as if it were UTC
    bool has_time, has_offset;
    bool midnight; // that word, which may be either end of the day; `reading` is the start
    int offset;
    char zone[8]; // an abbreviation in capitals, or ""
} WrittenDate;

// What cannot be read in exactly one way is an input error that says how to write it.
bool written_date_read(WrittenDate *out, const char *text, Error *error);
// "2026-10-31 20:00:00"
const char *written_date_iso(Arena *arena, const WrittenDate *date);

#endif
