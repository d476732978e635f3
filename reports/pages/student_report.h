// What the evidence and the snapshot add to one student's grade, for their pages.
#ifndef PAGES_STUDENT_REPORT_H
#define PAGES_STUDENT_REPORT_H

#include "model/grade.h"
#include "pages/task_report.h"
#include "splice/own_text.h"

typedef struct {
    const Run *run; // as the task has it now; NULL if it is gone
    bool withheld;  // from the student
    Html detail, plots;
    bool has_both_sides;       // the detail shows what was expected and what came
    double seconds, yardstick; // of a run that was timed for speed marks; else 0
    double serial;             // likewise, if it was set against a serial program
} RunDetail;

typedef struct {
    Arena arena;
    const TaskReport *task_report;
    const Member *member;
    VEC(RunDetail) run_details; // one for each run
    Excerpts sources;
    bool sources_lost; // the snapshot cannot be read
} StudentReport;

bool student_report_open(StudentReport *out, const TaskReport *task_report, const Member *member,
                         const Grade *grade, const StudentView *view, Error *error);
// Only what the class's pages use: no details or plots, and sources only if something failed.
bool student_report_open_briefly(StudentReport *out, const TaskReport *task_report,
                                 const Member *member, const Grade *grade, Error *error);
void student_report_dispose(StudentReport *student_report);

#endif
