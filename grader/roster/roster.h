// The class list.
#ifndef ROSTER_ROSTER_H
#define ROSTER_ROSTER_H

#include "base/error.h"
#include "base/vec.h"

typedef struct {
    const char *id, *name; // UTF-8 on one line; `name` is "" when the roster gives none
    const char *repo;      // a URL or an absolute path; "" when the student gave none
    const char *folder;    // the part of the repository to look in; "" for all of it
    // The same as `repo`, except that a path from the roster's folder stays so, after "./".
    const char *portable_repo;
} Student;

typedef VEC(Student) Roster;

// A relative `repo` starts at the roster's own folder. Ids are distinct and never empty, but like
// names they are any text: neither is fit to be a file name as it is.
bool roster_load(Roster *out, Arena *arena, const char *path, Error *error);

#endif
