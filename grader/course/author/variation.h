// What a solution prints that differs from run to run. Comparing two runs cannot be relied on for
// this: both may print "0.000 s", or take their seed in the same second.
#ifndef AUTHOR_VARIATION_H
#define AUTHOR_VARIATION_H

#include "author/origins.h"
#include "base/error.h"
#include "base/vec.h"

// Starts as {0}.
typedef struct {
    Origins origins;
    Strings timed_lines; // patterns for ignore_lines
    bool names_threads;  // so its lines come in any order
} Variation;

// Takes in a file, after those that it includes. Fails where no option of a test could make up for
// what varies. `name` is the file as messages show it.
bool variation_study(Variation *variation, const char *code, const char *name, Error *error);
void variation_dispose(Variation *variation);

#endif
