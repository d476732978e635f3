// Keeps a student's macros from changing what the foot does.
//
// Only the preprocessor knows which #define is live, so the rule is checked by planted #error
// lines, which splice_rule_in_log recognises.
#ifndef SPLICE_MACROS_H
#define SPLICE_MACROS_H

#include "splice/layout.h"

// Sets `before` and `after` of each answer that has a foot, and rewrites offending #define lines.
bool guard_feet(Layout *layout, Error *error);

#endif
