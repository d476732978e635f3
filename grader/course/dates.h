// Dates in a named time zone.
#ifndef COURSE_DATES_H
#define COURSE_DATES_H

#include "course/document.h"

// What a date without a time, or with "midnight", stands for.
typedef enum { DAY_START, DAY_END } DayEdge;

// An IANA name that this machine knows. GLib would read any other as UTC.
bool node_zone(const char **out, const Node *node, Error *error);
// Keeps the zone's rules in memory for as long as the arena lasts. Without that, each of the
// functions below reads them from their file.
void date_keep_zone(Arena *arena, const char *zone);
// A date in ISO 8601, English or German, in `zone` unless it has an offset of its own. What is
// no date, or could be two, is an input error without a place.
bool date_parse(int64_t *out, const char *text, const char *zone, DayEdge edge, Error *error);
// For a time that nobody can write again: of an hour that occurs twice, the first.
bool date_parse_earliest(int64_t *out, const char *text, const char *zone, Error *error);
bool node_date(int64_t *out, const Node *node, const char *zone, DayEdge edge, Error *error);
// The same time of day, so many days later by the zone's calendar.
int64_t date_add_days(const char *zone, int64_t time, int days);
const char *date_format(Arena *arena, const char *zone, int64_t time);

#endif
