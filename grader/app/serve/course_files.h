// One reading of a course's files with all its tasks, for processes that outlive edits to them.
#ifndef APP_SERVE_COURSE_FILES_H
#define APP_SERVE_COURSE_FILES_H

#include "base/hash.h"
#include "course/task.h"

typedef struct {
    const Task *task;
    Digest files; // the fingerprint of its folders
} LoadedTask;

typedef struct {
    Arena arena;
    const Course *course;
    Digest settings;       // the fingerprint of course.yaml
    VEC(LoadedTask) tasks; // those that load
    Strings faults;        // of the others
} CourseFiles;

// Fails if course.yaml is broken, or a task that `former` has. That may be NULL.
bool course_files_load(CourseFiles *out, const char *folder, const CourseFiles *former,
                       Error *error);
void course_files_dispose(CourseFiles *loaded);
// NULL if there is none.
const LoadedTask *course_files_find(const CourseFiles *loaded, const char *task);
// Whether course.yaml or that task's files are no longer as they were read.
bool course_files_have_changed(const CourseFiles *loaded, const LoadedTask *task);

// Tells when files have changed and then been still from one look to the next.
typedef struct {
    Digest taken, seen;
} FileWatch;

// The course's files, with those rosters.
Digest course_files_fingerprint(const CourseFiles *loaded, const Strings *rosters);
bool file_watch_has_news(FileWatch *watch, Digest now);

#endif
