// Who is signed in to the server.
#ifndef MODEL_PERSON_H
#define MODEL_PERSON_H

#include "base/buf.h"

typedef enum { AS_NOBODY, AS_STUDENT, AS_ASSISTANT, AS_INSTRUCTOR, PERSON_ROLE_COUNT } PersonRole;

typedef struct {
    PersonRole role;
    const char *id;   // a student's id, or the name that staff were invited under
    const char *name; // "" if the roster has none
} Person;

static inline const char *person_role_name(PersonRole role) {
    return (const char *const[]){"nobody", "student", "assistant", "instructor"}[role];
}

static inline bool person_is_staff(const Person *person) {
    return person->role >= AS_ASSISTANT;
}

#endif
