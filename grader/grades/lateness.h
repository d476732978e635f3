// What it costs to hand in at a given time.
#ifndef GRADES_LATENESS_H
#define GRADES_LATENESS_H

#include "course/policy.h"

typedef struct {
    int days;     // late, counting each that has begun; 0 if it is on time or within the grace
    int spent;    // of the student's late days
    double share; // that is lost even so
} Charge;

// No more late days are spent than lower the penalty.
Charge lateness_charge(const Policy *policy, int64_t due, int64_t handed_in, int days_left);

#endif
