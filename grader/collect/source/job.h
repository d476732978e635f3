// The steps of a fetch on both sides of the process that does it. Private to this folder.
#ifndef SOURCE_JOB_H
#define SOURCE_JOB_H

#include "source/fetch_work.h"
#include "source/workspace.h"

enum { REPORT_MESSAGE_SIZE = 4096 };

// What the child tells its parent. Starts zeroed, and holds no pointers.
typedef struct {
    FetchOutcome outcome;
    Collected collected;
    char message[REPORT_MESSAGE_SIZE];
} Report;

// Starts as {0}.
typedef struct {
    Workspace staging, clone;
} JobFolders;

// Makes those that the location needs and that are not there yet.
bool job_folders_make(JobFolders *folders, Arena *arena, const FetchRequest *request,
                      const Location *location, Error *error);
void job_folders_dispose(JobFolders *folders);

// For the child, before anything else.
void job_limit_process(void);
void job_report_error(Report *report, const Error *error);

double job_timeout(const FetchRequest *request);
void job_report_timeout(Report *report, const Location *location, double timeout);
// `status` is that of a child which gave no report.
void job_report_death(Report *report, int status);
Fetch job_read_report(Arena *arena, const Report *report, const Location *location);

#endif
