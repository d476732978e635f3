// The one place that decides whether a score is final. Private to this folder.
#ifndef GRADES_HOLDS_H
#define GRADES_HOLDS_H

#include "grades/circumstances.h"
#include "model/grade.h"

// Every doubt that could change the figure in `grade`, and that staff have not settled.
// `lost_terms_matter` says that the circumstances' lost terms would give another figure.
Holds holds_of(const Grade *grade, const Terms *terms, const GradedWork *work,
               const Circumstances *circumstances, bool lost_terms_matter);

#endif
