// A decision in words, for staff.
#ifndef GRADES_DECISION_TEXT_H
#define GRADES_DECISION_TEXT_H

#include "course/course.h"
#include "store/decisions.h"

// "#12 ada added 2 points: the test was unclear". It is safe to show.
const char *decision_text(Arena *arena, const Course *course, const Decision *decision);

#endif
