// A stored result with lateness and staff's decisions applied: the student's grade.
#ifndef GRADES_STANDING_H
#define GRADES_STANDING_H

#include "base/json.h"
#include "grades/terms.h"

// Adds the keys that docs/results.md describes, and sets "outdated" if other work should count now.
bool standing_apply(json_t *result, const Terms *terms, Error *error);

#endif
