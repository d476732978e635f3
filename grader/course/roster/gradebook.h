// A gradebook file from Canvas or Moodle, in which one column is to be filled.
#ifndef ROSTER_GRADEBOOK_H
#define ROSTER_GRADEBOOK_H

#include "roster/header.h"
#include "roster/saved.h"

typedef enum { GRADEBOOK_CANVAS, GRADEBOOK_MOODLE } GradebookKind;

typedef enum {
    CELL_EMPTY,
    CELL_POINTS,
    CELL_EXCUSED,
    CELL_UNASSIGNED, // Canvas's N/A
    CELL_TEXT,       // such as a letter grade
} CellKind;

typedef struct {
    const char *name;
    size_t line;
    Strings keys; // one for each of the gradebook's `key_headings`
    CellKind kind;
    double points;
    bool locked;
    bool dated; // Moodle has a time for its last change
    // The cell, or the row's end if the row is `lacking` fields to reach it.
    Field field;
    size_t lacking;
    const char *filled;
} GradebookRow;

typedef struct {
    const char *path;
    GradebookKind kind;
    const char *column;       // as the user named it, or NULL for the task's own
    const char *task, *title; // the title may be NULL
    double max_score;
    bool scale; // the column's maximum may differ from `max_score`
} GradebookRequest;

typedef struct {
    Arena *arena;
    GradebookRequest request;
    Saved saved;
    Header header;
    size_t column;
    double maximum;
    char decimal_mark;
    bool translated;        // Moodle cannot read the dates of such a worksheet back
    Strings key_headings;   // of the columns that identify a student
    VEC(GradebookRow) rows; // students only
} Gradebook;

bool gradebook_load(Gradebook *out, Arena *arena, const GradebookRequest *request, Error *error);

typedef struct {
    const char *heading; // of the one column that all were matched by
    GradebookRow **rows; // for each id, its row or NULL
} Matching;

// `heading` may be NULL, unless the identifying columns disagree or match under half.
bool gradebook_match(Matching *out, const Gradebook *book, const Strings *ids, const char *heading,
                     Error *error);

// Scores are out of `max_score`, and are written with two decimals.
bool gradebook_differs(const Gradebook *book, const GradebookRow *row, double score);
void gradebook_fill(const Gradebook *book, GradebookRow *row, double score);
// For Canvas only.
void gradebook_excuse(const Gradebook *book, GradebookRow *row);
// Appends the file as it was saved, but for the cells that were filled.
void gradebook_write(Buf *out, const Gradebook *book);

#endif
