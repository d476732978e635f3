// Says which of the student's files count, and what is in doubt about them.
#ifndef SPLICE_ACCOUNT_H
#define SPLICE_ACCOUNT_H

#include "splice/layout.h"

// Fills `attempt`, `paths`, `is_starter`, `remark` and the doubts. The layout has no parts if the
// answer was not found.
bool give_account(Spliced *out, Arena *arena, const Layout *layout, Error *error);

#endif
