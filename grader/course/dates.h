// Dates in a named time zone. These set TZ for a moment, so they are not for use from threads.
#ifndef COURSE_DATES_H
#define COURSE_DATES_H

#include "course/document.h"

// What a date without a time stands for.
typedef enum { DAY_START, DAY_END } DayEdge;

// An IANA name that this machine knows. The C library would read any other as UTC.
bool node_zone(const char **out, const Node *node, Error *error);
// An ISO 8601 date, in `zone` unless it has an offset of its own.
bool node_date(int64_t *out, const Node *node, const char *zone, DayEdge edge, Error *error);
const char *date_format(Arena *arena, const char *zone, int64_t time);

#endif
