// What a failure has in common with the same mistake in another student's work.
#ifndef PAGES_MISTAKE_H
#define PAGES_MISTAKE_H

#include "model/result.h"
#include "splice/own_text.h"

typedef struct {
    const char *key;     // equal for the same mistake
    const char *summary; // one line, without what differs from student to student
    const char *where;   // the test and the function, as far as they are part of the key; or ""
} Mistake;

// Of a run that failed.
Mistake mistake_of(Arena *arena, const RunResult *run, const Excerpts *sources);

#endif
