// The class list.
#ifndef ROSTER_ROSTER_H
#define ROSTER_ROSTER_H

#include "base/error.h"
#include "base/vec.h"

#define FROM_COURSE "{course}/"

typedef struct {
    const char *id, *name; // UTF-8 on one line; `name` is "" when the roster gives none
    const char *repo;      // a URL or an absolute path; "" when the student gave none
    const char *folder;    // the part of the repository to look in; "" for all of it
    // The same as `repo`, except that a path from the roster's folder stays so, after "./",
    // and a pattern's path from the course, after FROM_COURSE.
    const char *portable_repo;
    const char *team;    // NULL for a student who works alone
    const char *section; // NULL if the row gives none
    size_t line;
    bool own_repo, own_folder; // from the row's own cell, and not from a pattern
    bool unplaced;             // a pattern lacks a value
    Strings keys;              // the id, and a cell for each other column that tells people apart
    const char *download;      // their name in a download, if the row gives one; else ""
    const char *submitted;     // a Moodle worksheet's time of the submission; else ""
    const char *status, *due;  // likewise its status, and the due date that an override gives
    bool in_group;             // the worksheet names a group, as it does in a group assignment
} Student;

typedef struct {
    VEC(Student) students;
    Strings left_out; // the rows of a platform's list that are no students, safe to show
    Strings unplaced; // the ids for which a pattern lacks a value, and so gives no repository
    // The heading of a column of groups that may as well be tutorial groups; else NULL. With
    // repositories the doubt is settled, and a heading here means that they were not taken as
    // teams.
    const char *doubtful_teams;
    bool is_worksheet; // Moodle's
} Roster;

typedef struct {
    const char *text;  // "https://host/org/{task}-{github_username}"; NULL if there is none
    const char *place; // "course.yaml:3:9"
} PatternText;

// For the students whose rows give no repository or no folder.
typedef struct {
    PatternText repo, folder;
    const char *task;
    const char *course;         // the folder where a relative `repo` starts
    PatternText teams;          // "none", a heading, or a CSV file's path from the course
    bool no_repositories;       // the work comes from a download
    bool repositories_optional; // it can be sent to the server
    bool may_be_empty;          // a platform fills it
} RosterPatterns;

// A row's relative `repo` starts at the roster's folder. Ids are distinct and never empty, but like
// names they are any text: neither is fit to be a file name as it is.
bool roster_load(Roster *out, Arena *arena, const char *path, const RosterPatterns *patterns,
                 Error *error);

#endif
