// Stored work into its student's grade.
#ifndef GRADES_GRADE_H
#define GRADES_GRADE_H

#include "grades/circumstances.h"
#include "grades/terms.h"
#include "model/class.h"
#include "model/grade.h"

// Applies the rubric, lateness and staff's decisions, and lists the holds. The grade lives in the
// terms' arena.
Grade grade_under(const Terms *terms, const Member *member, const GradedWork *work,
                  const Circumstances *circumstances);

#endif
