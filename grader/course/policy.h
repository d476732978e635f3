// What course.yaml says about turning a task's points into a grade.
#ifndef COURSE_POLICY_H
#define COURSE_POLICY_H

#include "base/error.h"
#include "base/vec.h"

#include <stdint.h>

// Days go by the calendar, so one may have 23 or 25 hours. At most one field is set.
typedef struct {
    int days;
    int64_t seconds;
} Span;

typedef struct {
    Span up_to;
    double share; // that is lost, from 0 to 1
} LateStep;

typedef struct {
    const char *name;
    double points;
} RubricItem;

// For the students whose roster column `section` has that name. Each time is 0 for none.
typedef struct {
    const char *name;
    int64_t opens, due, closes;
} SectionDates;

typedef struct {
    const char *timezone;
    int64_t due, closes; // 0 for none
    int64_t grace;       // seconds
    VEC(LateStep) scale; // rising; beyond the last step, the last holds
    bool of_maximum;     // a penalty is a share of the task's points, not of those earned
    bool by_commit;      // a commit's own date is believed
    int late_days;       // each student's, for all tasks together
    int late_days_here;  // of those, how many this task may take
    bool best_attempt;
    VEC(RubricItem) rubric;
    VEC(SectionDates) sections;
} Policy;

enum { MOST_LATE_DAYS = 365 };

struct Node;
// Reads `late`, `attempts` and `rubric` from the top of course.yaml or from a task's entry, over
// what `policy` holds.
bool policy_read(Policy *policy, Arena *arena, const struct Node *node, bool of_task, Error *error);
double policy_rubric_points(const Policy *policy);

static inline bool policy_is_blank(const Policy *policy) {
    return !policy->due && !policy->closes && !policy->rubric.count && !policy->sections.count;
}

// Case does not count. NULL if that section has no dates of its own, or `name` is NULL.
const SectionDates *policy_section(const Policy *policy, const char *name);
// With the section's dates in place of the task's; as it is for a NULL.
Policy policy_in_section(const Policy *policy, const SectionDates *section);
// The earliest of the task's and its sections'; 0 if none has one.
int64_t policy_first_due(const Policy *policy);

// "2d", "3 days", "1 week", "12h", "90 min". It needs a unit, and is above zero.
bool span_parse(Span *out, const char *text);
int64_t span_end(const char *zone, int64_t start, Span span);

#endif
