// A graded task as a folder of pages. docs/reports.md says what they show.
#ifndef PAGES_REPORT_H
#define PAGES_REPORT_H

#include "course/task.h"
#include "store/store.h"

#define REPORT_INDEX "index.html"
#define REPORT_LEADERBOARD "leaderboard.html"
#define REPORT_STUDENTS "students"
#define REPORT_STAFF "staff"

typedef struct {
    size_t students;
    size_t unsettled; // whose score is open, provisional or out of date
    size_t released;  // who see their hidden tests
    bool has_leaderboard;
} ReportSummary;

// Brings the folder up to date with what is stored, and may be called again and again: it only
// reads the store, keeps no memory, and leaves a page alone that would not change.
bool report_write(ReportSummary *out, Store *store, const Task *task, const char *folder,
                  Error *error);

#endif
