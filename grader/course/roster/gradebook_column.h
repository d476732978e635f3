// Which column of a gradebook is the task's, and the numbers in it.
#ifndef ROSTER_GRADEBOOK_COLUMN_H
#define ROSTER_GRADEBOOK_COLUMN_H

#include "roster/gradebook.h"

// Sets the book's `column`.
bool column_choose(Gradebook *book, Error *error);

typedef struct {
    double value;
    char mark;      // the decimal point or comma; 0 if it has none
    bool ambiguous; // 1,000 may be a thousand
} Points;

// "7.5", "7,50", "1,000.00", "1.000,00".
bool points_parse(Points *out, Bytes text);

#endif
