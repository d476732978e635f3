// Stored work into its student's grade.
#ifndef GRADES_GRADE_H
#define GRADES_GRADE_H

#include "grades/terms.h"
#include "model/class.h"
#include "model/grade.h"

// Applies the rubric, lateness and staff's decisions. `superseded` says that something which the
// work rests on has changed since it was graded. The grade lives in the terms' arena.
Grade grade_under(const Terms *terms, const Member *member, const GradedWork *work,
                  bool superseded);
// Whether the score is there, and rests on nothing in doubt.
bool grade_is_settled(const Grade *grade);

#endif
