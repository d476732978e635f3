// Chooses from a student's history what to grade, and dates it.
#ifndef BATCH_ATTEMPT_H
#define BATCH_ATTEMPT_H

#include "batch/assessment.h"
#include "store/records.h"

// Splices the attempt into the assessment, or settles that if there is none. What the result says
// of the collection (commit, late, stale, notes) goes into its details. `picked` may be NULL.
bool attempt_prepare(Assessment *assessment, const Member *member, const char *picked,
                     Error *error);
// Those details when nothing was collected.
json_t *attempt_blank_details(void);

// Splices a stored snapshot into the assessment. Trouble with the store settles it as our fault.
void attempt_splice(Assessment *assessment, const char *objects, const Digest *snapshot,
                    const char *within);

#endif
