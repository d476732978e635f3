// Gives a class's grades out: to other programs, as pages, or packed with the whole course.
#ifndef APP_EXPORT_H
#define APP_EXPORT_H

#include "app/caller.h"
#include "reports/export.h"

typedef struct {
    const char *task;    // or one of the course's totals
    const char *student; // NULL for all
    const ExportFormat *format;
    Audience audience;
} ExportOptions;

// Takes the grades one at a time, so that a large class needs little memory.
typedef struct {
    void (*begin)(void *context);
    void (*add)(const Grade *grade, size_t index, void *context);
    void (*end)(void *context);
    void *context;
} GradeSink;

bool app_export(Ending *out, Caller *caller, const ExportOptions *options, const GradeSink *sink,
                Error *error);

typedef struct {
    const char *task;
    bool for_moodle;    // else for Canvas
    const char *into;   // the instructor's own file, which is only read
    const char *column; // to fill, or NULL
    const char *match;  // the column with the roster's ids, or NULL
    bool scale;
} GradebookOptions;

typedef struct {
    Bytes file;
    Ending ending;
} FilledGradebook;

bool app_fill_gradebook(FilledGradebook *out, Caller *caller, const GradebookOptions *options,
                        Error *error);

typedef struct {
    const char *index, *student_pages;
    const char *leaderboard; // or NULL
    size_t students;
    size_t unsettled; // whose score is incomplete, provisional or out of date
    size_t released;  // who see their hidden tests
} ReportOutcome;

bool app_report(ReportOutcome *out, Caller *caller, const char *task, const char *folder,
                Error *error);

// `*top` is the one folder in the archive.
bool app_archive(const char **top, Caller *caller, const char *path, Error *error);

#endif
