// A decision in words, for staff.
#ifndef REPORTS_DECISION_TEXT_H
#define REPORTS_DECISION_TEXT_H

#include "course/course.h"
#include "model/decision.h"

// "added 2 points"
const char *decision_deed(Arena *arena, const Course *course, const Decision *decision);
// "#12 sample added 2 points: the test was unclear". It is safe to show.
const char *decision_text(Arena *arena, const Course *course, const Decision *decision);

// To follow a name that somebody gave; "" for a NULL.
const char *account_text(Arena *arena, const char *account);

#endif
