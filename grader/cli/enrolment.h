// Who is in a class: from a roster that is given, or from the one that is remembered. Private to
// this folder.
#ifndef CLI_ENROLMENT_H
#define CLI_ENROLMENT_H

#include "cli/common.h"
#include "roster/roster.h"

bool enrolment_read(Class *out, Call *call, const Task *task, const char *path, Error *error);
// `class` holds the roster that was given, or is {0}. The remembered one is read anew, so that
// edits to it count.
bool enrolment_recall(Class *class, Call *call, Store *store, const Task *task, Error *error);

// The steps of those, for a class whose work comes from a download.

bool enrolment_load(Roster *out, Arena *arena, const Task *task, const char *path,
                    bool for_download, Error *error);
// As it is remembered.
const char *enrolment_path(Arena *arena, const char *path);
// NULL if there is none. The file may be gone.
const char *enrolment_remembered_path(Arena *arena, const Class *stored, const Task *task);
void enrolment_remark_on_leavers(Arena *arena, const Class *before, const Class *now);
void enrolment_remark_on_groups(const Roster *roster);
// Without a roster's file, the class is who it was, each with the hand-in that they had.
Roster roster_of_class(Arena *arena, const Class *stored);
// Moodle's grading worksheet; any other list is an input error.
bool worksheet_load(Roster *out, Arena *arena, const char *path, Error *error);

#endif
