// The table that `grade` ends with, and what in it needs an instructor's attention.
#ifndef REPORTS_CLASS_TABLE_H
#define REPORTS_CLASS_TABLE_H

#include "reports/terminal.h"

enum { CLASS_TABLE_COLUMNS = 5 };

typedef struct {
    Verdict verdict;
    const char *cells[CLASS_TABLE_COLUMNS];
} ClassRow;

// A reason for incomplete scores, and how many students it holds for.
typedef struct {
    const char *text;
    size_t count;
} Cause;
typedef VEC(Cause) Causes;

// Starts with only its arena. Keeps a line for each student, not their results.
typedef struct {
    Arena *arena;
    VEC(ClassRow) rows;
    Causes causes;
    Strings ambiguous;
    size_t handed_in;           // students with an answer and a score
    VEC(Cause) failures_by_run; // each run's label, and how many of those fail it
    Strings late_notes, stale_notes, uncertain_notes; // the first few
    size_t verdicts[VERDICT_COUNT];
    size_t incomplete, stale, late, answer_gone, changed_after_closing, outdated;
    size_t excused, late_by_sight, uncertain, provisional, fix_lapsed;
    double total, max_score;
} ClassTable;

void class_table_add(ClassTable *table, const Grade *grade);
void class_table_write(const Terminal *terminal, const ClassTable *table, const char *task);
// What stands below the table.
void class_table_write_summary(const Terminal *terminal, const ClassTable *table, const char *task);

#endif
