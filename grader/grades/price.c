#include "grades/price.h"

#include "grades/stored_policy.h"
#include "store/results.h"

#include <math.h>
#include <stdlib.h>

static const double SAME_POINTS = 1e-7;

const Decision *rubric_mark(double *points, const Terms *terms, const RubricItem *item) {
    const Decision *mark = terms_last(terms, DECISION_MARK, item->name);
    *points = mark ? fmin(mark->points, item->points) : 0;
    return mark;
}

const Decision *fix_of(const Terms *terms, const Entry *entry) {
    VEC_EACH (decision, &terms->decisions)
        if (decision->number == entry->fix)
            return decision;
    return NULL;
}

Price price_at(const Pricing *pricing, const Entry *entry, int64_t time) {
    const Terms *terms = pricing->terms;
    double points = entry->points;
    bool may_earn = points > 0;
    VEC_EACH (item, &terms->policy.rubric) {
        double marked;
        may_earn = !rubric_mark(&marked, terms, item) || marked > 0 || may_earn;
        points += marked;
    }
    Price price = {0};
    // Late days are not spent on work that has no points to lose.
    if (!entry->absent)
        price.charge =
            lateness_charge(&terms->policy, terms->due, time, may_earn ? pricing->days_left : 0);
    price.penalty =
        fmin(points, price.charge.share * (terms->policy.of_maximum ? pricing->max_score : points));
    const Decision *fix = fix_of(terms, entry);
    price.deduction = fix ? fmin(points - price.penalty, fix->points) : 0;
    price.worth = points - price.penalty - price.deduction;
    return price;
}

static bool beats(const Entry *entry, Price price, const Entry *best, Price best_price) {
    if (fabs(price.worth - best_price.worth) > SAME_POINTS)
        return price.worth > best_price.worth;
    if (price.charge.days != best_price.charge.days)
        return price.charge.days < best_price.charge.days;
    return best->open && !entry->open;
}

size_t price_choose(const Pricing *pricing, const Entries *entries) {
    const Entry *best = entries->entries.items;
    Price best_price = price_at(pricing, best, best->dating.earliest);
    for (size_t i = 1; i < entries->entries.count; i++) {
        const Entry *entry = &entries->entries.items[i];
        Price price = price_at(pricing, entry, entry->dating.earliest);
        if (beats(entry, price, best, best_price)) {
            best = entry;
            best_price = price;
        }
    }
    return (size_t)(best - entries->entries.items);
}

static int by_due_time(const void *left, const void *right) {
    const Terms *one = left, *other = right;
    if (one->policy.due != other->policy.due)
        return one->policy.due < other->policy.due ? -1 : 1;
    return strcmp(one->task, other->task);
}

typedef VEC(Terms) TermsList;

static bool list_earlier_tasks(TermsList *out, const Terms *terms, Error *error) {
    VEC_EACH (task, &terms->course->task_names) {
        Terms other = {terms->arena, terms->store, terms->course, *task, .student = terms->student};
        if (string_equal(*task, terms->task))
            continue;
        if (!policy_recall(&other.policy, other.arena, other.store, other.course, *task, error))
            return false;
        if (other.policy.due && other.policy.late_days && by_due_time(&other, terms) < 0)
            *VEC_ADD(terms->arena, out) = other;
    }
    if (out->count)
        qsort(out->items, out->count, sizeof *out->items, by_due_time);
    return true;
}

static int days_left_after(const Policy *policy, int used) {
    return policy->late_days > used ? policy->late_days - used : 0;
}

typedef struct {
    int least, most;
} DaysUsed;

static bool add_days_used(DaysUsed *used, Terms *terms, Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    Basis basis;
    Entries entries;
    if (!records_result(&result, &basis, terms->store, terms->task, terms->student, error) ||
        !terms_complete(terms, error))
        return false;
    if (result && entries_take(&entries, terms->arena, result) &&
        !terms_last(terms, DECISION_EXCUSAL, NULL)) {
        const Entry *entry = &entries.entries.items[entries.chosen];
        Pricing pricing = {.terms = terms,
                           .days_left = days_left_after(&terms->policy, used->least)};
        used->least += price_at(&pricing, entry, entry->dating.earliest).charge.spent;
        pricing.days_left = days_left_after(&terms->policy, used->most);
        used->most += price_at(&pricing, entry, entry->dating.latest).charge.spent;
    }
    return true;
}

bool pricing_start(Pricing *out, const Terms *terms, double test_points, const Entries *entries,
                   Error *error) {
    *out = (Pricing){terms, test_points + policy_rubric_points(&terms->policy), 0, 0};
    bool may_be_late = false;
    VEC_EACH (entry, &entries->entries)
        may_be_late = may_be_late || entry->dating.latest > terms->due;
    if (!may_be_late || !terms->due || !terms->policy.late_days)
        return true;
    TermsList earlier = {0};
    DaysUsed used = {0};
    if (!list_earlier_tasks(&earlier, terms, error))
        return false;
    VEC_EACH (other, &earlier)
        if (!add_days_used(&used, other, error))
            return false;
    out->days_left = days_left_after(&terms->policy, used.least);
    out->days_surely_left = days_left_after(&terms->policy, used.most);
    return true;
}
