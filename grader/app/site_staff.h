// What staff see at the server.
#ifndef APP_SITE_STAFF_H
#define APP_SITE_STAFF_H

#include "app/site_queue.h"
#include "app/status.h"
#include "html/html.h"

typedef struct {
    const Course *course;
    const char *fault;           // in the course's files, or NULL
    const char *cluster_trouble; // or NULL
    VEC(ClassSummary) classes;
    Strings edited;    // the tasks with an edit that waits to be applied
    WaitingList queue; // a submission has no id and no student where names are hidden
} Dashboard;

// An instructor may act for every student. An assistant may mark and answer for those given to
// them, and for their teams; see app/assign.h. False is a fault of the store, and not a refusal.
bool staff_may_act_for(bool *out, Visit *visit, const char *task, const char *student,
                       Error *error);
// The same as a guard: it fails as forbidden.
bool staff_require_student(Visit *visit, const char *task, const char *student, Error *error);

bool app_dashboard(Dashboard *out, Visit *visit, Error *error);
// Adds the sections of the report's page for the class.
bool app_class_detail(Html *out, Visit *visit, const char *task, Error *error);
// The same for one student, as they see it unless the audience is staff with the hidden tests.
// `stem` is html_file_stem of their id.
bool app_student_detail(Grade *out, Html *sections, Visit *visit, const char *task,
                        const char *stem, Audience audience, Error *error);

#endif
