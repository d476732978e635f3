// Looks at what is stored, for a class or for one student. Nothing is fetched or run.
#ifndef APP_STATUS_H
#define APP_STATUS_H

#include "app/caller.h"
#include "course/course.h"
#include "model/event.h"
#include "reports/class_table.h"

typedef struct {
    const char *task;
    ClassTable table;
    bool first_collected_late; // so nothing shows what was on time
    const char *outage;        // says that the server was down across the closing time; or NULL
} ClassSummary;

typedef struct {
    const char *path;
    size_t size;
    const char *defect; // why its content was not stored, or NULL
} ListedFile;

// Of the hand-in that was graded.
typedef struct {
    const char *student;
    VEC(ListedFile) files;
} FileList;

typedef struct {
    ClassSummary summary;
    int64_t graded, released; // 0 if it has not been released to the whole class
    const char *graded_by;
    VEC(FileList) file_lists; // if they were asked for
} TaskStatus;

typedef struct {
    const Course *course;
    VEC(TaskStatus) graded;
    Strings not_graded;
} CourseStatus;

typedef struct {
    Strings tasks; // none for all
    bool files;
} StatusOptions;

bool app_status(CourseStatus *out, Caller *caller, const StatusOptions *options, Error *error);

typedef struct {
    const Course *course;
    Grade grade;
    History history;
    FileList files; // if they were asked for
} StudentRecord;

typedef VEC(StudentRecord) StudentRecords;

typedef struct {
    Strings words; // a student and any tasks, in any order; no task means all that have been graded
    bool files;
    Audience audience;
} ShowOptions;

// A record for each of the tasks that the student is in.
bool app_show(StudentRecords *out, Caller *caller, const ShowOptions *options, Error *error);

#endif
