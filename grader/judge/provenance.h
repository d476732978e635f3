// What finds a ruling's evidence again, so that a report can show it without running anything.
#ifndef JUDGE_PROVENANCE_H
#define JUDGE_PROVENANCE_H

#include "base/hash.h"
#include "base/json.h"

// Starts as {0}; a digest that is not known is empty.
typedef struct {
    Digest run;      // the key of the run's evidence
    size_t unmet;    // the first table or text that the output differs from, counted from 1; or 0
    Digest standard; // of that expectation and its bytes, to notice that the task has changed
    Digest origin;   // of those bytes: the reference's evidence, or the generator's artifacts
} Provenance;

// In a run of a stored result. It is internal, and no export has it.
void provenance_put(json_t *run, const Provenance *provenance);
// False if the run has none.
bool provenance_get(Provenance *out, const json_t *run);
void provenance_remove(json_t *run);
void provenance_remove_all(json_t *result);

#endif
