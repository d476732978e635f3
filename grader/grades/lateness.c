#include "grades/lateness.h"

#include "course/dates.h"

enum { DAY = 86400 };

// A change of the clocks moves the count by one at most.
static int days_begun(const char *zone, int64_t due, int64_t time) {
    int days = (int)((time - due) / DAY);
    while (date_add_days(zone, due, days) < time)
        days++;
    return days;
}

static double share_lost(const Policy *policy, int64_t due, int64_t time, int days, int spent) {
    if (spent == days || !policy->scale.count)
        return 0;
    int64_t seconds = time - date_add_days(policy->timezone, due, spent);
    VEC_EACH (step, &policy->scale)
        if (step->up_to.days ? days - spent <= step->up_to.days : seconds <= step->up_to.seconds)
            return step->share;
    return policy->scale.items[policy->scale.count - 1].share;
}

Charge lateness_charge(const Policy *policy, int64_t due, int64_t handed_in, int days_left) {
    int64_t time = handed_in - policy->grace;
    if (!due || time <= due)
        return (Charge){0};
    Charge charge = {.days = days_begun(policy->timezone, due, time)};
    charge.share = share_lost(policy, due, time, charge.days, 0);
    for (int spent = 1; spent <= days_left && spent <= policy->late_days_here && charge.share > 0;
         spent++) {
        double share = share_lost(policy, due, time, charge.days, spent);
        if (share < charge.share)
            charge = (Charge){charge.days, spent, share};
    }
    return charge;
}
