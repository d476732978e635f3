// Makes the files that Gradescope builds an autograder from. They hold the task's secrets.
#ifndef KIT_AUTOGRADER_H
#define KIT_AUTOGRADER_H

#include "author/draft.h"
#include "plan/plan.h"

bool autograder_make(Draft *out, const Plan *plan, Error *error);

#endif
