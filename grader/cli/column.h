// What `export` writes: one task's grades, or a total of several. Private to this folder.
#ifndef CLI_COLUMN_H
#define CLI_COLUMN_H

#include "cli/graded.h"

typedef struct {
    Call *call;
    const Course *course;
    const char *name, *title; // the title may be NULL
    const Total *total;       // NULL for a task
    double max_score;         // as the course's files have it now
    Status status;            // incomplete if course.yaml has changed in a way that bears on scores
    Store store;
    GradedTasks tasks;
    Class class;    // everyone in any of their rosters
    json_t *places; // for each task, its members' places by id
} Column;

// That which the first operand names.
bool column_open(Column *out, Call *call, Error *error);
void column_dispose(Column *column);
// As students may see it, unless the call has --show-hidden.
bool column_result(json_t **out, Column *column, const Member *member, Error *error);

#endif
