// One row of a roster as a student.
#ifndef ROSTER_STUDENT_H
#define ROSTER_STUDENT_H

#include "roster/pattern.h"

typedef struct {
    const Sheet *sheet; // at the row
    const Header *header;
    const char *base; // the roster's folder, absolute
    Arena *arena;
    Pattern repo, folder;
    const char *course;
    VEC(size_t) keys; // the columns beside the id that tell people apart
    size_t download, submitted, status, due, group, section;
} Row;

void row_find_columns(Row *row);
// Who the student is.
bool student_read(Student *out, const Row *row, Error *error);
// Where their work is, once their team is known.
bool student_place(Student *out, const Row *row, Error *error);

// With a scheme, or as scp writes it (user@host:path).
bool is_url(Bytes text);
// Such as github.com/org/repo.
bool lacks_scheme(const char *path);
// What people write for no value: -, n/a or none.
bool means_nothing(const char *text);
// ="00123" and '00123 are how people keep a spreadsheet from dropping the zeros.
char *without_protection(char *id);
// Fails for an id such as 1.2E+11.
bool check_unrounded(const char *id, const Sheet *sheet, size_t column, Error *error);

#endif
