// The report's folder, which may hold other files too. A page ends in a seal with its task and its
// own path, and only a file that has its seal is ever replaced or removed.
#ifndef PAGES_REPORT_FOLDER_H
#define PAGES_REPORT_FOLDER_H

#include "base/error.h"
#include "base/vec.h"

#include <sys/types.h>

#define REPORT_INDEX "index.html"
#define REPORT_LEADERBOARD "leaderboard.html"
#define REPORT_STUDENTS "students"
#define REPORT_STAFF "staff"

typedef struct {
    Arena *arena;
    const char *folder, *task;
    mode_t mode;
    Strings written;
} ReportFolder;

bool report_folder_open(ReportFolder *out, Arena *arena, const char *folder, const char *task,
                        Error *error);
// Seals the page. `name` is relative to the folder.
bool report_folder_put(ReportFolder *report_folder, const char *name, Buf *page, Error *error);
// For a page that another process puts.
void report_folder_expect(ReportFolder *report_folder, const char *name);
// Removes the pages of earlier reports that were not put again.
bool report_folder_clear_the_rest(ReportFolder *report_folder, Error *error);

#endif
