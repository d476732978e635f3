// What an attempt is worth under a student's terms, and which of several counts.
#ifndef GRADES_PRICE_H
#define GRADES_PRICE_H

#include "grades/entry.h"
#include "grades/lateness.h"
#include "grades/terms.h"

typedef struct {
    const Terms *terms;
    double max_score;     // of the tests and the rubric
    int days_left;        // of the student's late days, before this task
    int days_surely_left; // if earlier work whose date is uncertain came as late as it can have
} Pricing;

typedef struct {
    Charge charge;
    double penalty, deduction; // for lateness, and for a fix
    double worth;              // the tests and the marks so far, less those
} Price;

// Looks up the late days that tasks with earlier due times have used.
bool pricing_start(Pricing *out, const Terms *terms, double test_points, const Entries *entries,
                   Error *error);
// As if it was handed in at `time`.
Price price_at(const Pricing *pricing, const Entry *entry, int64_t time);
// The one worth most, and of those the least late. It is an open one only if that could beat all
// that are finished.
size_t price_choose(const Pricing *pricing, const Entries *entries);

// What staff have given for an item, up to its maximum; NULL if it has no mark.
const Decision *rubric_mark(double *points, const Terms *terms, const RubricItem *item);
const Decision *fix_of(const Terms *terms, const Entry *entry);

#endif
