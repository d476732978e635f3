// The numbers and words of a date, not yet held against the calendar. Private to this module.
#ifndef COURSE_DATE_PARTS_H
#define COURSE_DATE_PARTS_H

#include "course/written_date.h"

typedef struct {
    int value, digits;
} DateNumber;

typedef struct {
    DateNumber numbers[3]; // of the day, in the order written
    int count;
    char separator;     // between three numbers in a row; else 0
    int month, weekday; // from 1 (January, Sunday) if named; else 0
    WrittenDate clock;  // its reading is the time of day
} DateParts;

// False if anything is left over, or is said twice.
bool date_parts_scan(DateParts *out, const char *text);

#endif
