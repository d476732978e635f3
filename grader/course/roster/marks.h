// A sheet of rubric marks: a column of ids, one for each item, and perhaps one for the reasons.
#ifndef ROSTER_MARKS_H
#define ROSTER_MARKS_H

#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

#define MARKS_REASON "why"
// Each row of a sheet that pargrade writes ends in the number of the last decision at that time.
#define MARKS_STAMP "sheet stamp"
#define MARKS_STAMP_START "after #"
#define MARKS_SPLIT                                                                                \
    "the comma in %s may be a decimal comma, which splits a mark in two in a comma-separated "     \
    "sheet; write a decimal point"

typedef struct {
    const char *id;
    size_t item; // among those asked for
    double points;
    const char *reason; // NULL if the row gives none
    const char *place;  // "marks.csv:3:9"
    int64_t stamp;      // 0 if the row has none
    const char *joined; // "1,5" if this may be the decimals of the mark before; else NULL
} SheetMark;

typedef VEC(SheetMark) SheetMarks;

// Empty cells give no mark. `ignored` gets the headings that name no item.
bool marks_read(SheetMarks *out, Strings *ignored, Arena *arena, const char *path,
                const Strings *items, Error *error);

#endif
