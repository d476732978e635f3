// A full solution, cut at the comments BEGIN STUDENT and END STUDENT.
#ifndef AUTHOR_MARKS_H
#define AUTHOR_MARKS_H

#include "base/error.h"

// Without the lines of the marks.
typedef struct {
    const char *head, *answer, *foot;
    const char *indent; // of the first mark
    bool is_whole;      // there are no marks, so all of it is the answer
} Cut;

// Line ends must be LF. `name` is the file as messages show it.
bool cut_at_marks(Cut *out, Arena *arena, const char *text, const char *name, Error *error);

#endif
