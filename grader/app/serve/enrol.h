// Brings the stored classes, dates and task files in line with the course's files, as the start of
// a `grade` does.
#ifndef APP_SERVE_ENROL_H
#define APP_SERVE_ENROL_H

#include "app/caller.h"
#include "app/serve/course_files.h"

typedef struct {
    Strings rosters;           // their paths
    Strings with_repositories; // the tasks whose rosters name any
    Strings faults;            // of the tasks that keep their class as it was
    size_t served;             // the number of the others
} Enrolled;

// `roster` is for all tasks; if it is NULL, each has the one that it remembers, or else that of
// another. A task begins a new pass only if something has changed, also since `former`, which may
// be NULL. The outcome lives in the caller's arena.
bool serve_enrol(Enrolled *out, Caller *caller, const CourseFiles *loaded,
                 const CourseFiles *former, const char *roster, Error *error);

#endif
