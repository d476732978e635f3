// The table that `grade` ends with, and what in it needs an instructor's attention.
#ifndef REPORTS_CLASS_TABLE_H
#define REPORTS_CLASS_TABLE_H

#include "reports/hold_tally.h"
#include "reports/terminal.h"

enum { CLASS_TABLE_COLUMNS = 5 };

typedef struct {
    Verdict verdict;
    const char *cells[CLASS_TABLE_COLUMNS];
} ClassRow;

// Starts with only its arena. Keeps a line for each student, not their results.
typedef struct {
    Arena *arena;
    VEC(ClassRow) rows;
    HoldTally holds;
    Strings late_notes; // the first few
    size_t verdicts[VERDICT_COUNT];
    size_t late, late_by_sight, answer_gone, changed_after_closing, excused, fix_lapsed;
    double total, max_score;
} ClassTable;

void class_table_add(ClassTable *table, const Grade *grade);
void class_table_write(const Terminal *terminal, const ClassTable *table, const char *task);
// What stands below the table.
void class_table_write_summary(const Terminal *terminal, const ClassTable *table, const char *task);

#endif
