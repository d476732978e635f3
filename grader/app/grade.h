// Collects a class's work and grades it.
#ifndef APP_GRADE_H
#define APP_GRADE_H

#include "app/status.h"
#include "reports/changes.h"

// Each of the texts may be NULL. The roster, the download and the worksheet are remembered.
typedef struct {
    const char *task, *roster;
    const char *from;       // a download, or "git" to go back to the repositories
    const char *worksheet;  // Moodle's, for the times
    const char *downloaded; // a date, or "now"
    const char *reason;     // kept with the pass
    bool no_fetch;          // what is stored is graded
    bool trust_clock;       // even if it is behind the history
    ExecutorChoice executor;
    RunOptions run;
} GradeOptions;

bool app_grade(ClassSummary *out, Caller *caller, const GradeOptions *options, Error *error);
// Says how the grades would change, and stores no result.
bool app_preview_grades(Changes *out, Caller *caller, const GradeOptions *options, Error *error);

#endif
