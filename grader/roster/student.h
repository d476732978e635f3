// One row of a roster as a student.
#ifndef ROSTER_STUDENT_H
#define ROSTER_STUDENT_H

#include "roster/header.h"
#include "roster/roster.h"

typedef struct {
    const Sheet *sheet; // at the row
    const Header *header;
    const char *base; // the roster's folder, absolute
    Arena *arena;
} Row;

bool student_read(Student *out, const Row *row, Error *error);

// With a scheme, or as scp writes it (user@host:path).
bool is_url(Bytes text);

#endif
