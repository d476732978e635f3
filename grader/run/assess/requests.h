// Does jobs for something other than a grade.
#ifndef ASSESS_REQUESTS_H
#define ASSESS_REQUESTS_H

#include "assess/needs.h"

// Like a need_ function: false until request number `index` is done.
typedef bool RequestStep(Request *request, size_t index, void *context);

// Asks again until all are done. The first fault ends the work.
bool requests_run(Plan *plan, size_t count, RequestStep *step, void *context, Error *error);

#endif
