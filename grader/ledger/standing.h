// A stored result with lateness and staff's decisions applied: the student's grade.
#ifndef LEDGER_STANDING_H
#define LEDGER_STANDING_H

#include "base/json.h"
#include "ledger/terms.h"

// Adds the keys that docs/results.md describes, and sets "outdated" if other work should count now.
bool standing_apply(json_t *result, const Terms *terms, Error *error);

#endif
