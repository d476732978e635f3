// A student, a policy and work that tests vary.
#ifndef GRADES_SAMPLE_H
#define GRADES_SAMPLE_H

#include "grades/grade.h"

#define MINUTE INT64_C(60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
// 2026-10-31 20:00 in New York, the evening before its clocks go back.
#define DUE INT64_C(1793491200)

extern const Member SAMPLE_STUDENT;

// 10% a day, for up to ten days.
Policy sample_policy(Arena *arena);
// Of 10 points, `points` were earned by work that came at `time`.
GradedWork sample_work(Arena *arena, double points, int64_t time);
// The sample student's, numbered in their order.
Terms sample_terms(Arena *arena, const Policy *policy, const Decision *decisions, size_t count);

#endif
