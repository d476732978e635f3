// What all pages of a task share, read once.
#ifndef PAGES_TASK_REPORT_H
#define PAGES_TASK_REPORT_H

#include "course/task.h"
#include "html/page.h"
#include "model/class.h"

typedef struct {
    Arena arena;
    struct Store *store; // for evidence and snapshots
    const Task *task;
    Class class;
    Theme theme;
    Html statement;
    bool is_live;    // on the site, whose forms take the place of commands
    bool released;   // to the whole class
    bool of_own_run; // a trial with the student's own input, whose output is what they came for
    int64_t graded;
    const char *secret;
} TaskReport;

// Adds the theme and the statement to the other fields.
bool task_report_load(TaskReport *report, Error *error);
void task_report_dispose(TaskReport *task_report);

// "Amber Heron 7K3Q": a student's or their team's, for good, and no clue without the secret.
const char *task_report_alias(Arena *arena, const TaskReport *task_report, const Member *member);

#endif
