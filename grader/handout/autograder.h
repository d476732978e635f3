// Makes the files that Gradescope builds an autograder from. They hold the task's secrets.
#ifndef HANDOUT_AUTOGRADER_H
#define HANDOUT_AUTOGRADER_H

#include "author/draft.h"
#include "batch/plan.h"

bool autograder_make(Draft *out, const Plan *plan, Error *error);

#endif
