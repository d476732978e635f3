// Writes each student's two pages. A large class is shared out among processes.
#ifndef PAGES_PAGE_WRITERS_H
#define PAGES_PAGE_WRITERS_H

#include "pages/report_folder.h"
#include "pages/task_report.h"

enum { PAGE_WRITERS_MOST_SHARES = 8 };

typedef struct {
    ReportFolder *report_folder;
    const TaskReport *task_report;
    size_t shares;
    pid_t writers[PAGE_WRITERS_MOST_SHARES]; // 0 where none is at work
} PageWriters;

// The caller is free for other work until it calls page_writers_finish, and may use the store.
PageWriters page_writers_start(ReportFolder *report_folder, const TaskReport *task_report);
// A share whose process failed or never started is written here, so an error is this process's own.
bool page_writers_finish(PageWriters *page_writers, Error *error);
// Ends the processes that are still at work.
void page_writers_dispose(PageWriters *page_writers);

#endif
