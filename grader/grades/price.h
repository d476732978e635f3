// What an attempt is worth under a student's terms, and which of several counts.
#ifndef GRADES_PRICE_H
#define GRADES_PRICE_H

#include "grades/lateness.h"
#include "grades/terms.h"
#include "model/graded_work.h"

typedef struct {
    const Terms *terms;
    double max_score;     // of the tests and the rubric
    int days_left;        // of the student's late days, before this task
    int days_surely_left; // if earlier work whose date is uncertain came as late as it can have
} Pricing;

typedef struct {
    Charge charge;
    double penalty, deduction; // for lateness, and for a fix
    double worth;              // the tests and the marks so far, less those and the comments
} Price;

// Whether the terms' `used_before` bears on these attempts.
bool late_days_matter(const Terms *terms, const Attempts *attempts);
// Adds what an earlier task has used. Tasks spend them in the order of their due times.
void late_days_add(DaysUsed *used, const Terms *earlier, const Attempt *counted);

Pricing pricing_of(const Terms *terms, double test_points);
// If it came as early as it can have, which is what counts so far; and if it came as late.
Price price_least(const Pricing *pricing, const Attempt *attempt);
Price price_most(const Pricing *pricing, const Attempt *attempt);
// In what it is worth, or in the late days that it takes.
bool price_differs(Price one, Price other);
// The one worth most, and of those the least late. It is an incomplete one only if that could beat
// all that are complete.
size_t price_choose(const Pricing *pricing, const Attempts *attempts);

// `tests` is NULL while the attempt is still to be graded. `most_points` include extra credit.
Attempt attempt_of(Dating dating, int64_t fix, const Result *tests, double most_points);
// What staff have given for an item, up to its maximum; NULL if it has no mark.
const Decision *rubric_mark(double *points, const Terms *terms, const RubricItem *item);
const Decision *fix_of(const Terms *terms, const Attempt *attempt);

#endif
