// What a task's generators and its reference make of each run, to stand in for them elsewhere.
#ifndef TRIAL_EXAMPLES_H
#define TRIAL_EXAMPLES_H

#include "plan/plan.h"

typedef struct {
    const char *skipped; // why this machine could not make it; else NULL
    const char *input;   // the path of standard input, or NULL
    TaskFiles files;     // with the generator's
    Bytes *answers;      // by expectation
    const char *count;   // the reference's counted figures as JSON, or NULL
} Example;

// Whether what is expected comes from a generator or the reference.
bool expectation_is_made(const Expectation *expectation);
// Whether a generator or the reference has a part in the run.
bool run_is_made(const Run *run);
// One for each of the task's runs; all but the count is empty unless `run_is_made`. They live in
// the runner's arena.
bool examples_make(const Example **out, Plan *plan, Error *error);

#endif
