// The times at which a repository's content matters to somebody's grade. `decisions` are all of
// the task's.
#ifndef GRADES_MOMENTS_H
#define GRADES_MOMENTS_H

#include "grades/terms.h"

// The first time after `now` at which anyone's due time, grace, penalty step, late day or closing
// time falls; 0 if there is none.
int64_t moment_after(const Policy *policy, const Decisions *decisions, int64_t now);
// When the task closes for the last student; 0 if it never does.
int64_t moment_of_last_closing(const Policy *policy, const Decisions *decisions);

#endif
