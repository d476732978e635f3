// Does jobs for something other than a grade. Private to this folder.
#ifndef BATCH_ERRANDS_H
#define BATCH_ERRANDS_H

#include "batch/needs.h"

// Like a need_ function: false until errand number `index` is done.
typedef bool ErrandStep(Errand *errand, size_t index, void *context);

// Asks again until all are done. The first fault ends the work.
bool errands_run(Plan *plan, size_t count, ErrandStep *step, void *context, Error *error);

#endif
