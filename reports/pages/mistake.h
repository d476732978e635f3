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

typedef struct {
    size_t index; // among the result's runs
    RunResult run;
} FailedRun;

typedef VEC(FailedRun) FailedRuns;

// One mistake fails many runs, so these are only the first run with each verdict that is the
// student's doing.
FailedRuns mistake_runs(Arena *arena, const Result *result);
// Of a run that failed.
Mistake mistake_of(Arena *arena, const RunResult *run, const Excerpts *sources);

#endif
