// What `export` writes: one task's grades, or a total of several.
#ifndef APP_CLASS_COLUMN_H
#define APP_CLASS_COLUMN_H

#include "app/class/graded.h"
#include "base/map.h"

typedef struct {
    Action *action;
    const char *name, *title; // the title may be NULL
    const Total *total;       // NULL for a task
    double max_score;         // as the course's files have it now
    GradedTasks tasks;
    Class class; // everyone in any of their rosters
    Map *places; // for each task, its members' places by id, from 1
} Column;

bool column_open(Column *out, Action *action, const char *name, Error *error);
void column_dispose(Column *column);
bool column_grade(Grade *out, Arena *arena, const Column *column, const Member *member,
                  Audience audience, Error *error);

#endif
