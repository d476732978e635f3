// What the class as a whole, and the course's files, say about each student's grade. All of it is
// looked up when it is first needed, and kept.
#ifndef APP_CLASS_SURVEY_H
#define APP_CLASS_SURVEY_H

#include "app/class/graded.h"
#include "grades/circumstances.h"

// It lives in the arena.
Survey *survey_start(Arena *arena);
// Fills in all but `superseded`. What is new lives in the terms' arena.
bool survey_circumstances(Circumstances *out, const GradedTask *graded, const Member *member,
                          const Terms *terms, const GradedWork *work, Error *error);

#endif
