// What staff ask for on the site and takes too long for a request. The web process leaves a file,
// and the supervisor starts a process that does the work and leaves another.
#ifndef APP_SERVE_CHORES_H
#define APP_SERVE_CHORES_H

#include "app/serve.h"
#include "app/site_chores.h"
#include "course/course.h"

// Where a task's chores lie.
const char *chores_folder(Arena *arena, const Course *course, const char *task);
const char *chores_zip_path(Arena *arena, const Course *course, const char *task);
// Changes with each edit that a regrade would apply.
const char *chores_files_stamp(Arena *arena, const Course *course, const char *task);

// The chore brings its user, and for a regrade its reason and the stamp of the preview.
bool chores_ask(const Course *course, const char *task, ChoreKind kind, const Chore *chore,
                Error *error);
// The one that is waiting, or else the last that was done. All is zero if there is neither.
Chore chores_read(Arena *arena, const Course *course, const char *task, ChoreKind kind);

bool chores_are_waiting(const Course *course);
bool chores_do(Caller *caller, const Course *course, const ServeOptions *options, Error *error);

#endif
