// What all pages of a task share, read once.
#ifndef PAGES_TASK_REPORT_H
#define PAGES_TASK_REPORT_H

#include "course/task.h"
#include "html/page.h"
#include "store/records.h"

typedef struct {
    Arena arena;
    Store *store;
    const Task *task;
    Class class;
    Theme theme;
    Html statement;
    bool released; // to the whole class
    // Whether students' pages show hidden tests. It may be set before a student report is opened.
    enum { HIDDEN_AS_RELEASED, HIDDEN_OPEN, HIDDEN_CLOSED } hidden;
    int64_t graded;
    const char *secret;
} TaskReport;

// The task must have been graded.
bool task_report_open(TaskReport *out, Store *store, const Task *task, Error *error);
void task_report_dispose(TaskReport *task_report);

// "Amber Heron 7K3Q": a student's or their team's, for good, and no clue without the secret.
const char *task_report_alias(Arena *arena, const TaskReport *task_report, const Member *member);

#endif
