// The students of a task, as its roster listed them.
#ifndef MODEL_CLASS_H
#define MODEL_CLASS_H

#include "base/vec.h"

#include "model/graded_work.h"
#include <stdint.h>

typedef struct {
    const char *id, *name, *folder;
    // As the roster has it, so that it holds when the course moves, and without any password.
    const char *location;
    const char *repo;    // what to fetch; it is not stored
    const char *team;    // NULL for a student who works alone
    const char *section; // NULL if the roster gives none
    const char *logins;  // what else the roster knows them by, each ended by a line feed; or NULL
} Member;

typedef struct {
    const char *roster_path; // absolute; NULL if the task was never graded
    const char *course_path; // where the course lay then
    int64_t pass;            // the number of the last call of `grade`
    VEC(Member) members;     // in the roster's order
} Class;

// Where in a hand-in the answer is: the pick, else the roster's folder, else NULL. The folder is a
// place in a repository, and what is sent to the server has no such place.
static inline const char *member_within(const Member *member, const Receipt *receipt) {
    return receipt->picked || receipt->was_sent || !member->folder[0] ? receipt->picked
                                                                      : member->folder;
}

// NULL if there is none.
static inline const Member *class_member(const Class *class, const char *id) {
    VEC_EACH (member, &class->members)
        if (string_equal(member->id, id))
            return member;
    return NULL;
}

#endif
