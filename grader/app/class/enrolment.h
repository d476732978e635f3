// Who is in the class of the action's task: from a roster that is given, or from the one that is
// remembered.
#ifndef APP_CLASS_ENROLMENT_H
#define APP_CLASS_ENROLMENT_H

#include "app/action.h"
#include "model/class.h"
#include "roster/roster.h"

bool enrolment_read(Class *out, const Action *action, const char *path, Error *error);
// `class` holds the roster that was given, or is {0}. The remembered one is read anew, so that
// edits to it count. A task that is graded from a download is refused, unless it `leaves_download`.
bool enrolment_recall(Class *class, const Action *action, Store *store, bool leaves_download,
                      Error *error);

// In the state folder. `serve` writes it from the learning platform's list.
#define PLATFORM_ROSTER "platform-roster.csv"

// Where a member's stored location leads, with the roster and the course at these paths.
const char *enrolment_repo_at(Arena *arena, const char *location, const char *roster,
                              const char *root);

// Of the students in any task's stored class, each once.
bool enrolment_list_ids(Strings *out, Action *action, bool needs_repository, Error *error);

// The steps of those, for a class whose work comes from a download.

bool enrolment_load(Roster *out, const Action *action, const char *path, bool for_download,
                    Error *error);
// As it is remembered.
const char *enrolment_path(Arena *arena, const char *path);
// NULL if there is none. The file may be gone.
const char *enrolment_remembered_path(Arena *arena, const Class *stored, const Task *task);
void enrolment_notify_of_leavers(const Action *action, const Class *before, const Class *now);
void enrolment_notify_of_groups(const Action *action, const Roster *roster);
// Without a roster's file, the class is who it was, each with the hand-in that they had.
Roster roster_of_class(Arena *arena, const Class *stored);
// Moodle's grading worksheet; any other list is an input error.
bool worksheet_load(Roster *out, Arena *arena, const char *path, Error *error);
bool enrolment_check_sections(const Task *task, const Class *class, Error *error);

#endif
