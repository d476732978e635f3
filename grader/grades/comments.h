// Staff's comments as they stand, and what they take off.
#ifndef GRADES_COMMENTS_H
#define GRADES_COMMENTS_H

#include "grades/terms.h"
#include "model/comment.h"

// Whether a comment or a settlement was made on the work of this receipt.
bool decision_is_on(const Decision *decision, const Receipt *receipt);
// Those in force among `decisions`, oldest first.
Deductions deductions_of(Arena *arena, const Decisions *decisions);
// NULL if there is none.
const Deduction *deductions_find(const Deductions *deductions, int64_t number);
// Oldest first. Without a receipt, none is earlier.
Comments comments_of(const Terms *terms, const Receipt *receipt);
// What each comment really takes off: no more than is left of its item's mark, or of `points`,
// which are those of the tests and the rubric.
double *comments_charges(const Terms *terms, const Comments *comments, double points);

#endif
