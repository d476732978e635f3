// What staff see at the server.
#ifndef APP_SITE_STAFF_H
#define APP_SITE_STAFF_H

#include "app/site_queue.h"
#include "app/status.h"

typedef struct {
    const Course *course;
    const char *fault;           // in the course's files, or NULL
    const char *cluster_trouble; // or NULL
    VEC(ClassSummary) classes;
    WaitingList queue;
} Dashboard;

bool app_dashboard(Dashboard *out, Visit *visit, Error *error);
// A whole page of the task's report, by its path there: "index.html", "staff/00123.html".
bool app_report_page(Buf *out, Visit *visit, const char *task, const char *path, Error *error);

#endif
