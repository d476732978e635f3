// A task from one full solution, in which the student's part is marked.
#ifndef AUTHOR_SOLUTION_H
#define AUTHOR_SOLUTION_H

#include "author/sketch.h"

typedef struct {
    const char *path;
    Counts counts;
    const char *input;     // the path of the test's standard input, or NULL
    const char *arguments; // as on a command line, or NULL
} Solution;

// All but the expected tables, which are still to be recorded.
bool draft_from_solution(Draft *draft, const Solution *solution, Error *error);
// Tells `verify`, and the author, that the tests cannot tell the starter from the solution.
void draft_allow_passing_starter(Draft *draft);

#endif
