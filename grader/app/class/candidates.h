// The files of a hand-in that could be the answer.
#ifndef APP_CLASS_CANDIDATES_H
#define APP_CLASS_CANDIDATES_H

#include "app/class/graded.h"

// Of the work that the grade is for; none if there is no work.
bool candidates_list(Strings *out, Arena *arena, const GradedTask *graded, const Grade *grade,
                     Error *error);

#endif
