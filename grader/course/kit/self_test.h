// Keeps a self-test from reading as full marks.
#ifndef KIT_SELF_TEST_H
#define KIT_SELF_TEST_H

#include "base/json.h"
#include "model/grade.h"

// Adds to a result from a kit what its `record` says is not in it, as runs that were skipped, and
// takes back the passes that the kit could not vouch for.
void self_test_add_gaps(Result *result, Arena *arena, const json_t *record);
// The points of the skipped runs, hidden or not.
Untested self_test_count(const Result *result);
// Whether some run was made, and each that was made held.
bool self_test_held(const Result *result);

#endif
