// Writes each student's two pages. A large class is shared out among processes.
#ifndef APP_REPORT_PAGE_WRITERS_H
#define APP_REPORT_PAGE_WRITERS_H

#include "app/class/graded.h"
#include "pages/report_folder.h"
#include "pages/task_report.h"

enum { MOST_PAGE_WRITERS = 8 };

typedef struct {
    ReportFolder *folder;
    const TaskReport *report;
    const GradedTask *graded;
    size_t shares;
    pid_t processes[MOST_PAGE_WRITERS]; // 0 where none is at work
} PageWriters;

// The caller is free for other work until it calls page_writers_finish, and may use the store.
PageWriters page_writers_start(ReportFolder *folder, const TaskReport *report,
                               const GradedTask *graded);
// A share whose process failed or never started is written here, so an error is this process's own.
bool page_writers_finish(PageWriters *writers, Error *error);
// Ends the processes that are still at work.
void page_writers_dispose(PageWriters *writers);

#endif
