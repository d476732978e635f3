// A graded task as a folder of pages. docs/reports.md says what they show.
#ifndef APP_REPORT_REPORT_H
#define APP_REPORT_REPORT_H

#include "app/class/graded.h"
#include "app/export.h"
#include "pages/task_report.h"

// The caller disposes of it.
bool report_open_task(TaskReport *out, const GradedTask *graded, Error *error);
// Brings the folder up to date with what is stored, and may be called again and again: it only
// reads the store, keeps no memory, and leaves a page alone that would not change.
bool report_write(ReportOutcome *out, Arena *arena, const GradedTask *graded, const char *folder,
                  Error *error);

#endif
