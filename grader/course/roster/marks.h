// A sheet of rubric marks: a column of ids, one for each item, and perhaps one for the reasons.
#ifndef ROSTER_MARKS_H
#define ROSTER_MARKS_H

#include "base/error.h"
#include "base/vec.h"

#define MARKS_REASON "why"

typedef struct {
    const char *id;
    size_t item; // among those asked for
    double points;
    const char *reason; // NULL if the row gives none
    const char *place;  // "marks.csv:3:9"
} SheetMark;

typedef VEC(SheetMark) SheetMarks;

// Empty cells give no mark. `ignored` gets the headings that name no item.
bool marks_read(SheetMarks *out, Strings *ignored, Arena *arena, const char *path,
                const Strings *items, Error *error);

#endif
