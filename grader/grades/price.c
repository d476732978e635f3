#include "grades/price.h"

#include "grades/comments.h"

#include <math.h>

static const double SAME_POINTS = 1e-7;

const Decision *rubric_mark(double *points, const Terms *terms, const RubricItem *item) {
    const Decision *mark = terms_last(terms, DECISION_MARK, item->name);
    *points = mark ? fmin(mark->points, item->points) : 0;
    return mark;
}

const Decision *fix_of(const Terms *terms, const Attempt *attempt) {
    VEC_EACH (decision, &terms->decisions)
        if (decision->number == attempt->fix)
            return decision;
    return NULL;
}

// Like marks, they go with every attempt, so that none escapes them by counting in its place.
static double deducted(const Terms *terms, double points) {
    if (!terms_last(terms, DECISION_COMMENT, NULL))
        return 0;
    Comments comments = comments_of(terms, NULL);
    double sum = 0, *charges = comments_charges(terms, &comments, points);
    for (size_t i = 0; i < comments.count; i++)
        sum += charges[i];
    return sum;
}

static Price price_at(const Pricing *pricing, const Attempt *attempt, int64_t time) {
    const Terms *terms = pricing->terms;
    double points = attempt->points;
    bool may_earn = points > 0;
    VEC_EACH (item, &terms->policy.rubric) {
        double marked;
        may_earn = !rubric_mark(&marked, terms, item) || marked > 0 || may_earn;
        points += marked;
    }
    points -= deducted(terms, points);
    Price price = {0};
    // Late days are not spent on work that has no points to lose, or whose score staff have set.
    if (!attempt->absent)
        price.charge =
            lateness_charge(&terms->policy, terms->due, time, may_earn ? pricing->days_left : 0);
    if (price.charge.spent && terms_last(terms, DECISION_SCORE, NULL))
        price.charge = (Charge){.days = price.charge.days};
    // A penalty of 100% leaves no extra credit either.
    bool of_maximum = terms->policy.of_maximum && price.charge.share < 1;
    price.penalty = fmin(points, price.charge.share * (of_maximum ? pricing->max_score : points));
    const Decision *fix = fix_of(terms, attempt);
    price.deduction = fix ? fmin(points - price.penalty, fix->points) : 0;
    price.worth = points - price.penalty - price.deduction;
    return price;
}

Price price_least(const Pricing *pricing, const Attempt *attempt) {
    return price_at(pricing, attempt, terms_dating(pricing->terms, attempt->dating).earliest);
}

Price price_most(const Pricing *pricing, const Attempt *attempt) {
    return price_at(pricing, attempt, terms_dating(pricing->terms, attempt->dating).latest);
}

bool price_differs(Price one, Price other) {
    return fabs(one.worth - other.worth) > SAME_POINTS || one.charge.spent != other.charge.spent;
}

static bool beats(const Attempt *attempt, Price price, const Attempt *best, Price best_price) {
    if (fabs(price.worth - best_price.worth) > SAME_POINTS)
        return price.worth > best_price.worth;
    if (price.charge.days != best_price.charge.days)
        return price.charge.days < best_price.charge.days;
    return best->incomplete && !attempt->incomplete;
}

size_t price_choose(const Pricing *pricing, const Attempts *attempts) {
    const Attempt *best = attempts->list.items;
    Price best_price = price_least(pricing, best);
    for (size_t i = 1; i < attempts->list.count; i++) {
        const Attempt *attempt = &attempts->list.items[i];
        Price price = price_least(pricing, attempt);
        if (beats(attempt, price, best, best_price)) {
            best = attempt;
            best_price = price;
        }
    }
    return (size_t)(best - attempts->list.items);
}

static int days_left_after(const Policy *policy, int used) {
    return policy->late_days > used ? policy->late_days - used : 0;
}

bool late_days_matter(const Terms *terms, const Attempts *attempts) {
    VEC_EACH (attempt, &attempts->list)
        if (attempt->dating.latest > terms->due)
            return terms->due && terms->policy.late_days;
    return false;
}

void late_days_add(DaysUsed *used, const Terms *earlier, const Attempt *counted) {
    if (terms_last(earlier, DECISION_EXCUSAL, NULL))
        return;
    Pricing pricing = {.terms = earlier,
                       .days_left = days_left_after(&earlier->policy, used->least)};
    used->least += price_least(&pricing, counted).charge.spent;
    pricing.days_left = days_left_after(&earlier->policy, used->most);
    used->most += price_most(&pricing, counted).charge.spent;
}

Pricing pricing_of(const Terms *terms, double test_points) {
    const Policy *policy = &terms->policy;
    return (Pricing){terms, test_points + policy_rubric_points(policy),
                     days_left_after(policy, terms->used_before.least),
                     days_left_after(policy, terms->used_before.most)};
}

Attempt attempt_of(Dating dating, int64_t fix, const Result *tests, double most_points) {
    if (!tests)
        return (Attempt){.dating = dating, .points = most_points, .incomplete = true, .fix = fix};
    Attempt attempt = {dating, tests->earned, !tests->complete,
                       tests->verdict == VERDICT_MISSING && !tests->ambiguous, fix};
    VEC_EACH (run, &tests->runs)
        attempt.points += verdict_is_final(run->verdict) ? 0 : run->max_score;
    return attempt;
}
