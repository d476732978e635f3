// A graded task as a folder of pages. docs/release.md says what they show.
#ifndef APP_REPORT_REPORT_H
#define APP_REPORT_REPORT_H

#include "app/class/graded.h"
#include "app/export.h"
#include "pages/task_report.h"

// The caller disposes of it. From here on the task's grades are read in full.
bool report_open_task(TaskReport *out, GradedTask *graded, Error *error);
// The same without the theme and the statement.
bool report_open_for_site(TaskReport *out, GradedTask *graded, Error *error);
// Brings the folder up to date with what is stored, and may be called again and again: it only
// reads the store, keeps no memory, and leaves a page alone that would not change.
bool report_write(ReportOutcome *out, Arena *arena, GradedTask *graded, const char *folder,
                  Error *error);

// For the site: the sections of the class's page.
bool report_add_class(Html *out, GradedTask *graded, Error *error);
// Not found unless the task has times that students may see. A NULL `reader` has no alias.
bool report_add_leaderboard(Html *out, const char **alias, Arena *arena, GradedTask *graded,
                            const Member *reader, Error *error);

#endif
