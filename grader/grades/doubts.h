// What a student's fetches leave in doubt about the work that was chosen. Private to this folder.
#ifndef GRADES_DOUBTS_H
#define GRADES_DOUBTS_H

#include "grades/sightings.h"

typedef VEC(const FetchRecord *) FetchList;

// The student's own fetches that did not fail, oldest first.
typedef struct {
    FetchList in_time, too_late; // by the closing time
    const FetchRecord *graded;   // the newest that is a candidate; NULL if there is none
} Sorted;

Holds doubts_about(Arena *arena, Sightings *sightings, const Sorted *sorted);

#endif
