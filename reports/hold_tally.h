// A class's holds by their kind, so that one which many share is said once, with one command.
#ifndef REPORTS_HOLD_TALLY_H
#define REPORTS_HOLD_TALLY_H

#include "reports/terminal.h"

// A hold's text, and how many students it holds for.
typedef struct {
    const char *text, *first_student;
    size_t students;
} HoldCause;

typedef struct {
    size_t students;
    VEC(HoldCause) causes; // the first few
    Strings ways_out;      // the first few, where each student has their own
} HoldGroup;

// Starts with only its arena.
typedef struct {
    Arena *arena;
    size_t students; // with any hold
    HoldGroup kinds[HOLD_KIND_COUNT];
} HoldTally;

void hold_tally_add(HoldTally *tally, const Grade *grade);
void hold_tally_write(const Terminal *terminal, const HoldTally *tally, const char *task);

#endif
