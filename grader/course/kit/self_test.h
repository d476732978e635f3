// Keeps a self-test from reading as full marks.
#ifndef KIT_SELF_TEST_H
#define KIT_SELF_TEST_H

#include "base/json.h"

// Adds to a result from a kit what its `record` says is not in it, as runs that were skipped, and
// takes back the passes that the kit could not vouch for.
void self_test_add_gaps(json_t *result, const json_t *record);
// Adds "hidden_points" and "skipped_points": those of the skipped runs, hidden or not.
void self_test_count(json_t *result);
// Whether some run was made, and each that was made held.
bool self_test_held(const json_t *result);

#endif
